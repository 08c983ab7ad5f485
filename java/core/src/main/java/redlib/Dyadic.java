package redlib;

import java.math.BigInteger;

/** An exact number of the form {@code mantissa * 2^exponent}, as every double and every sum of doubles is. */
final class Dyadic {
    static final Dyadic ZERO = new Dyadic(BigInteger.ZERO, 0);

    /** Odd, or zero with a zero exponent. */
    final BigInteger mantissa;
    final int exponent;

    Dyadic(BigInteger mantissa, int exponent) {
        int zeros = mantissa.getLowestSetBit();
        this.mantissa = zeros > 0 ? mantissa.shiftRight(zeros) : mantissa;
        this.exponent = zeros < 0 ? 0 : Math.addExact(exponent, zeros);
    }

    static Dyadic of(double finite) {
        int exponent = Math.getExponent(finite) - 52;
        return new Dyadic(BigInteger.valueOf((long) Math.scalb(finite, -exponent)), exponent);
    }

    static Dyadic of(BigInteger integer) {
        return new Dyadic(integer, 0);
    }

    Dyadic plus(Dyadic other) {
        int least = Math.min(exponent, other.exponent);
        return new Dyadic(scaledTo(least).add(other.scaledTo(least)), least);
    }

    Dyadic times(Dyadic other) {
        return new Dyadic(mantissa.multiply(other.mantissa), Math.addExact(exponent, other.exponent));
    }

    Dyadic negate() {
        return new Dyadic(mantissa.negate(), exponent);
    }

    /** Returns this in units of {@code 2^unit}, rounded down if those are coarser than its own. */
    BigInteger scaledTo(int unit) {
        return mantissa.shiftLeft(exponent - unit);
    }

    /** Returns this over a positive divisor, rounded once to a double or, if {@code single}, to a float. */
    double over(BigInteger divisor, boolean single) {
        int shift = Math.max(0, 56 + divisor.bitLength() - mantissa.bitLength());
        BigInteger[] division = mantissa.abs().shiftLeft(shift).divideAndRemainder(divisor);
        double size = round(division[0], division[1].signum() != 0, exponent - shift, single);
        return mantissa.signum() < 0 ? -size : size;
    }

    /** Returns the square root of this over a positive divisor, rounded once. */
    double rootOver(BigInteger divisor) {
        int shift = Math.max(0, 114 + divisor.bitLength() - mantissa.bitLength());
        shift += (exponent - shift) & 1;
        BigInteger[] division = mantissa.shiftLeft(shift).divideAndRemainder(divisor);
        BigInteger[] root = division[0].sqrtAndRemainder();
        return round(root[0], division[1].signum() != 0 || root[1].signum() != 0, (exponent - shift) / 2, false);
    }

    /** Rounds {@code bits * 2^scale} half to even; {@code more} says that the true value is a little above it. */
    private static double round(BigInteger bits, boolean more, int scale, boolean single) {
        if (bits.signum() == 0) {
            return 0;
        }
        // A subnormal result keeps fewer bits than a normal one.
        int dropped = Math.max(bits.bitLength() - (single ? 24 : 53), (single ? -149 : -1074) - scale);
        long kept = bits.shiftRight(dropped).longValue();
        if (bits.testBit(dropped - 1) && (more || bits.getLowestSetBit() < dropped - 1 || (kept & 1) == 1)) {
            kept++;
        }
        double rounded = Math.scalb((double) kept, scale + dropped);
        return single ? (float) rounded : rounded;
    }
}
