package redlib.runtime;

import java.math.BigInteger;

/** Python's {@code int}, as far as 64 bits go. Past them, each operation throws. */
public final class Ints {
    /** Every int up to this is a float too. */
    static final long EXACT_IN_FLOAT = 1L << 53;

    private Ints() {
    }

    public static long add(long left, long right) {
        return Math.addExact(left, right);
    }

    public static long subtract(long left, long right) {
        return Math.subtractExact(left, right);
    }

    public static long multiply(long left, long right) {
        return Math.multiplyExact(left, right);
    }

    public static long negate(long value) {
        return Math.negateExact(value);
    }

    public static long abs(long value) {
        Usual.require(value != Long.MIN_VALUE);
        return Math.abs(value);
    }

    public static long floorDivide(long left, long right) {
        Usual.require(left != Long.MIN_VALUE);
        return Math.floorDiv(left, divisor(right));
    }

    public static long modulo(long left, long right) {
        return Math.floorMod(left, divisor(right));
    }

    /** The exact quotient, rounded once. */
    public static double divide(long left, long right) {
        divisor(right);
        if (isExact(left) && isExact(right)) {
            return (double) left / right;
        }
        // The quotient has at least 64 bits, so its last is free to say that there was a remainder.
        BigInteger[] parts = BigInteger.valueOf(left).abs().shiftLeft(128)
            .divideAndRemainder(BigInteger.valueOf(right).abs());
        double size = Math.scalb((parts[1].signum() == 0 ? parts[0] : parts[0].setBit(0)).doubleValue(), -128);
        return (left ^ right) < 0 ? -size : size;
    }

    /** Throws for a negative exponent, which gives a float. */
    public static long power(long base, long exponent) {
        Usual.require(exponent >= 0);
        long result = 1;
        long square = base;
        for (long bits = exponent; bits != 0; bits >>= 1) {
            result = (bits & 1) == 0 ? result : multiply(result, square);
            square = bits == 1 ? square : multiply(square, square);
        }
        return result;
    }

    public static long shiftLeft(long value, long count) {
        Usual.require(shift(count) < Long.SIZE && value << count >> count == value);
        return value << count;
    }

    public static long shiftRight(long value, long count) {
        return value >> Math.min(shift(count), Long.SIZE - 1);
    }

    /** Python's {@code round(value, digits)}: half to even. */
    public static long round(long value, long digits) {
        if (digits >= 0) {
            return value;
        }
        long unit = power(10, negate(digits));
        long quotient = Math.floorDiv(value, unit);
        long twiceRest = 2 * Math.floorMod(value, unit);
        boolean up = twiceRest > unit || twiceRest == unit && (quotient & 1) != 0;
        return multiply(up ? quotient + 1 : quotient, unit);
    }

    public static long gcd(long left, long right) {
        long larger = abs(left);
        for (long rest = abs(right); rest != 0;) {
            long next = larger % rest;
            larger = rest;
            rest = next;
        }
        return larger;
    }

    public static long isqrt(long value) {
        if (value < 0) {
            throw Raised.VALUE_ERROR;
        }
        long root = (long) Math.sqrt(value);
        return root * root > value ? root - 1 : root;
    }

    public static long bitLength(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.abs(value));
    }

    public static long bitCount(long value) {
        return Long.bitCount(Math.abs(value));
    }

    /** The float that equals an int. */
    public static double exactFloat(long value) {
        Usual.require(isExact(value));
        return value;
    }

    /** A float that compares with zero as the int does with the float. */
    public static double compareFloat(long left, double right) {
        double rounded = left;
        if (rounded != right) {
            return rounded - right;
        }
        return right == 0x1p63 ? -1 : Long.compare(left, (long) right);
    }

    /** Python's {@code len(range(start, stop, step))}. */
    public static long rangeLength(long start, long stop, long step) {
        if (step == 0) {
            throw Raised.VALUE_ERROR;
        }
        long span = step > 0 ? subtract(stop, start) : subtract(start, stop);
        return span <= 0 ? 0 : (span - 1) / abs(step) + 1;
    }

    /** The number of turns that a loop takes. */
    public static int turns(long count) {
        return Math.toIntExact(Math.max(count, 0));
    }

    private static boolean isExact(long value) {
        return value >= -EXACT_IN_FLOAT && value <= EXACT_IN_FLOAT;
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw Raised.ZERO_DIVISION_ERROR;
        }
        return value;
    }

    private static long shift(long count) {
        if (count < 0) {
            throw Raised.VALUE_ERROR;
        }
        return count;
    }
}
