package redlib.runtime;

import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/** Rounds {@code digits * 10^exponent} to a double, in the cases where a few instructions prove the result. */
final class PowersOfTen {
    private static final int MAX_EXACT = 22;
    private static final double[] EXACT = new double[MAX_EXACT + 1];

    /** Within this, no product is subnormal or infinite. */
    private static final int MAX_EXPONENT = 280;

    /** The first 64 bits of each power, worked out when first needed. */
    private static final AtomicLongArray LEADING = new AtomicLongArray(2 * MAX_EXPONENT + 1);

    static {
        EXACT[0] = 1;
        for (int i = 1; i <= MAX_EXACT; i++) {
            EXACT[i] = EXACT[i - 1] * 10;
        }
    }

    private PowersOfTen() {
    }

    /**
     * Gives the correctly rounded product, or NaN if it cannot tell. The digits are unsigned, and {@code truncated}
     * says that more of them followed.
     */
    static double scale(long digits, int exponent, boolean truncated) {
        if (digits >>> 53 == 0 && Math.abs(exponent) <= MAX_EXACT) {
            return exponent < 0 ? divide(digits, -exponent) : digits * EXACT[exponent];
        }
        return approach(digits, exponent, truncated);
    }

    /** For digits below 2^53 and a power up to 22: both are exact doubles, so the quotient is correctly rounded. */
    static double divide(long digits, int power) {
        return digits / EXACT[power];
    }

    /** As {@link #scale}, by the power's first 64 bits. */
    static double approach(long digits, int exponent, boolean truncated) {
        if (digits == 0 || Math.abs(exponent) > MAX_EXPONENT) {
            return digits == 0 ? 0 : Double.NaN;
        }
        int shift = Long.numberOfLeadingZeros(digits);
        long left = digits << shift;
        long right = leadingBits(exponent);
        // Both have their top bit set, so this is the unsigned product's high word, less one bit.
        long below = Math.multiplyHigh(left, right) + left + right >>> 1;
        long above = below + 2 + (truncated ? 1L << shift : 0);
        // The true value lies between the two, and rounding is monotonic.
        double rounded = below;
        if (rounded != (double) above) {
            return Double.NaN;
        }
        return Double.longBitsToDouble(Double.doubleToRawLongBits(rounded) + (2L + log2(exponent) - shift << 52));
    }

    /** The floor of the binary logarithm of a power of ten. */
    private static int log2(int exponent) {
        return exponent * 217_706 >> 16;
    }

    private static long leadingBits(int exponent) {
        long bits = LEADING.getOpaque(exponent + MAX_EXPONENT);
        return bits != 0 ? bits : workOut(exponent);
    }

    private static long workOut(int exponent) {
        BigInteger power = BigInteger.TEN.pow(Math.abs(exponent));
        int shift = 63 - log2(exponent);
        long bits = (exponent < 0 ? BigInteger.ONE.shiftLeft(shift).divide(power) : power.shiftLeft(shift)).longValue();
        LEADING.setOpaque(exponent + MAX_EXPONENT, bits);
        return bits;
    }
}
