package redlib;

import java.math.BigInteger;
import java.util.List;

/**
 * A sum of doubles and integers that is never rounded until it is read, and so is the same in any order.
 *
 * <p>The sum is held in two doubles, by error-free additions. What those cannot hold goes to a fixed-point
 * accumulator that spans the whole range of doubles, which is allocated once, when first needed. Not thread-safe.
 */
public final class ExactSum {
    private static final long EXACT_INTEGERS = 1L << 53;

    private double high;
    private double low;
    private Spill spill;

    /** Makes a sum of nothing. */
    public ExactSum() {}

    /**
     * Returns {@code a + b - sum} exactly, where {@code sum} is the rounded {@code a + b} (Knuth's two-sum). It is
     * NaN or infinite if an argument is, or if a step overflows.
     */
    public static double error(double a, double b, double sum) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    /** Adds a double, which may be infinite or NaN. */
    public void add(double value) {
        double nextHigh = high + value;
        double carried = error(high, value, nextHigh);
        double nextLow = low + carried;
        double lost = error(low, carried, nextLow);
        if (lost != 0) {
            addWithLoss(value, nextHigh, nextLow, lost);
            return;
        }
        high = nextHigh;
        low = nextLow;
    }

    private void addWithLoss(double value, double nextHigh, double nextLow, double lost) {
        // In a long sum the errors pile up in the low part. Moving them to the high one makes room again.
        double sum = nextHigh + nextLow;
        double rest = error(nextHigh, nextLow, sum);
        if (Double.isFinite(lost) && Double.isFinite(rest)) {
            high = sum;
            low = rest;
            spill().add(lost);
        } else {
            spill().add(value);
        }
    }

    /** Adds an integer without rounding it to a double first. */
    public void add(long value) {
        if (-EXACT_INTEGERS <= value && value <= EXACT_INTEGERS) {
            add((double) value);
        } else {
            add((double) (value & ~0xFFFFFFFFL));
            add((double) (value & 0xFFFFFFFFL));
        }
    }

    /** Adds an integer of any size. */
    public void add(BigInteger value) {
        add(Dyadic.of(value));
    }

    /** Adds everything in another sum, which is left as it was. */
    public void merge(ExactSum other) {
        double otherHigh = other.high;
        double otherLow = other.low;
        if (other.spill != null) {
            spill().merge(other.spill);
        }
        add(otherHigh);
        add(otherLow);
    }

    /** Returns the sum, rounded once. */
    public double total() {
        return spill == null ? high + low : over(1, false);
    }

    /** Returns the sum over a positive count, rounded once. */
    public double mean(long count) {
        return spill == null ? mean(high, low, count) : over(count, false);
    }

    /** Returns the exact sum of two finite doubles over a positive count, rounded once. */
    public static double mean(double high, double low, long count) {
        double sum = high + low;
        double rest = error(high, low, sum);
        if (count <= EXACT_INTEGERS) {
            double quotient = sum / count;
            if (rest == 0) {
                return quotient;
            }
            if (Math.abs(sum) > 0x1p-800 && Math.abs(rest) > 0x1p-900 && Double.isFinite(rest)) {
                if (Long.bitCount(count) == 1) {
                    return quotient;
                }
                // The fma gives the division's remainder exactly, so the correction is good to 2^-51 of itself.
                // If the two ends of a wider interval round alike, so does the true mean between them.
                double correction = (Math.fma(-quotient, count, sum) + rest) / count;
                double mean = quotient + correction * (1 - 0x1p-48);
                if (mean == quotient + correction * (1 + 0x1p-48)) {
                    return mean;
                }
            }
        }
        return Dyadic.of(high).plus(Dyadic.of(low)).over(BigInteger.valueOf(count), false);
    }

    /** Returns the sum over a positive count, rounded once to a double or, if {@code single}, to a float. */
    double over(long count, boolean single) {
        return nonFinite() != 0 ? nonFinite() : exact().over(BigInteger.valueOf(count), single);
    }

    void add(Dyadic value) {
        if (value.mantissa.bitLength() <= 104 && Math.abs(value.exponent) < 900) {
            add(Math.scalb((double) value.mantissa.shiftRight(52).longValue(), value.exponent + 52));
            add(Math.scalb((double) (value.mantissa.longValue() & (1L << 52) - 1), value.exponent));
        } else {
            spill().beyond = spill().beyond.plus(value);
        }
    }

    /** Appends numbers whose exact sum is this one: at least one double, and an integer for what is out of range. */
    void appendTerms(List<Object> terms) {
        if (spill == null || nonFinite() != 0) {
            terms.add(spill == null ? high : nonFinite());
            if (spill == null && low != 0) {
                terms.add(low);
            }
            return;
        }
        Dyadic rest = exact();
        if (rest.mantissa.bitLength() + rest.exponent > Double.MAX_EXPONENT) {
            BigInteger whole = rest.scaledTo(0);
            terms.add(whole);
            rest = rest.plus(Dyadic.of(whole.negate()));
        }
        do {
            double term = rest.over(BigInteger.ONE, false);
            terms.add(term);
            rest = rest.plus(Dyadic.of(-term));
        } while (rest.over(BigInteger.ONE, false) != 0);
    }

    /** Returns the sum of the finite values. */
    Dyadic exact() {
        Dyadic held = Dyadic.of(high).plus(Dyadic.of(low));
        return spill == null ? held : held.plus(spill.exact());
    }

    /** Returns the sum of the infinities and NaNs, which is 0 if there were none. */
    double nonFinite() {
        return spill == null ? 0 : spill.nonFinite;
    }

    private Spill spill() {
        if (spill == null) {
            spill = new Spill();
        }
        return spill;
    }

    /** What two doubles cannot hold. */
    private static final class Spill {
        private static final int LEAST_EXPONENT = -1074;
        // 2,098 bits of range and 64 of headroom, in 32-bit digits. The spare half of each long defers carries.
        private static final int DIGITS = 68;
        private static final int ADDS_BETWEEN_CARRIES = 1 << 29;
        private static final long DIGIT_MASK = 0xFFFFFFFFL;

        private long[] digits;
        private int uncarried;
        private double nonFinite;
        private Dyadic beyond = Dyadic.ZERO;

        void add(double value) {
            if (!Double.isFinite(value)) {
                nonFinite += value;
                return;
            }
            long bits = Double.doubleToRawLongBits(value);
            int biased = (int) (bits >>> 52) & 0x7FF;
            long mantissa = (bits & (1L << 52) - 1) | (biased == 0 ? 0 : 1L << 52);
            int position = Math.max(biased - 1, 0);
            long sign = bits >> 63 | 1;
            long upper = mantissa >>> 32 - (position & 31);
            long[] into = digits();
            into[position >> 5] += sign * (mantissa << (position & 31) & DIGIT_MASK);
            into[(position >> 5) + 1] += sign * (upper & DIGIT_MASK);
            into[(position >> 5) + 2] += sign * (upper >>> 32);
            count(1);
        }

        void merge(Spill other) {
            nonFinite += other.nonFinite;
            beyond = beyond.plus(other.beyond);
            if (other.digits != null) {
                long[] into = digits();
                for (int i = 0; i < DIGITS; i++) {
                    into[i] += other.digits[i];
                }
                count(other.uncarried + 1);
            }
        }

        Dyadic exact() {
            Dyadic sum = beyond;
            for (int i = 0; digits != null && i < DIGITS; i++) {
                if (digits[i] != 0) {
                    sum = sum.plus(new Dyadic(BigInteger.valueOf(digits[i]), 32 * i + LEAST_EXPONENT));
                }
            }
            return sum;
        }

        private long[] digits() {
            if (digits == null) {
                digits = new long[DIGITS];
            }
            return digits;
        }

        private void count(int adds) {
            uncarried += adds;
            if (uncarried >= ADDS_BETWEEN_CARRIES) {
                for (int i = 0; i < DIGITS - 1; i++) {
                    digits[i + 1] += digits[i] >> 32;
                    digits[i] &= DIGIT_MASK;
                }
                uncarried = 0;
            }
        }
    }
}
