package redlib.runtime;

import java.math.BigDecimal;

/**
 * Python's {@code Decimal}, for amounts of money: 56 bits of digits above eight that count the decimal places. Results
 * that fit are exact in any context of 17 digits or more. There is no negative zero here, so making one throws.
 */
public final class Decimals {
    private static final int SCALE_BITS = 8;
    private static final int MAX_SCALE = 18;

    private Decimals() {
    }

    /** Reads plain digits with an optional sign and point. */
    public static long parse(Memory memory, long text) {
        long stripped = Strips.both(memory, text);
        byte[] bytes = memory.bytes;
        int at = View.start(stripped);
        int end = View.end(stripped);
        boolean negative = at < end && bytes[at] == '-';
        if (negative || at < end && bytes[at] == '+') {
            at++;
        }
        int first = at;
        int point = -1;
        long digits = 0;
        for (; at < end; at++) {
            if (bytes[at] == '.' && point < 0) {
                point = at;
            } else {
                Usual.require(bytes[at] >= '0' && bytes[at] <= '9');
                digits = Math.addExact(Math.multiplyExact(digits, 10L), bytes[at] - '0');
            }
        }
        Usual.require(end - first > (point < 0 ? 0 : 1) && !(negative && digits == 0));
        return of(negative ? -digits : digits, point < 0 ? 0 : end - point - 1);
    }

    public static long ofInt(long value) {
        return of(value, 0);
    }

    public static long add(long left, long right) {
        int scale = Math.max(scale(left), scale(right));
        return of(Math.addExact(digitsAt(left, scale), digitsAt(right, scale)), scale);
    }

    public static long subtract(long left, long right) {
        return add(left, negate(right));
    }

    public static long multiply(long left, long right) {
        long digits = Math.multiplyExact(digits(left), digits(right));
        Usual.require(digits != 0 || (left | right) >= 0);
        return of(digits, scale(left) + scale(right));
    }

    public static long negate(long value) {
        return of(-digits(value), scale(value));
    }

    public static long abs(long value) {
        return of(Math.abs(digits(value)), scale(value));
    }

    /** Python's {@code quantize}: a half goes away from zero, or else to the even digit. */
    public static long round(long value, long places, boolean halfUp) {
        Usual.require(places >= 0 && places <= MAX_SCALE);
        if (places >= scale(value)) {
            return of(digitsAt(value, (int) places), places);
        }
        long unit = Ints.power(10, scale(value) - places);
        long size = Math.abs(digits(value));
        long rounded = (halfUp ? size + unit / 2 : Ints.round(size, places - scale(value))) / unit;
        Usual.require(rounded != 0 || value >= 0);
        return of(value < 0 ? -rounded : rounded, places);
    }

    public static long places(long value) {
        return scale(value);
    }

    public static long compare(long left, long right) {
        int scale = Math.max(scale(left), scale(right));
        return Long.compare(digitsAt(left, scale), digitsAt(right, scale));
    }

    public static long truncate(long value) {
        return digits(value) / Ints.power(10, scale(value));
    }

    public static double toFloat(long value) {
        return Ints.divide(digits(value), Ints.power(10, scale(value)));
    }

    static BigDecimal box(long value) {
        return BigDecimal.valueOf(digits(value), scale(value));
    }

    static long of(long digits, long scale) {
        Usual.require(digits << SCALE_BITS >> SCALE_BITS == digits && scale >= 0 && scale <= MAX_SCALE);
        return digits << SCALE_BITS | scale;
    }

    private static long digits(long value) {
        return value >> SCALE_BITS;
    }

    private static int scale(long value) {
        return (int) value & 0xFF;
    }

    private static long digitsAt(long value, int scale) {
        return Math.multiplyExact(digits(value), Ints.power(10, scale - scale(value)));
    }
}
