package redlib.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Python's {@code int(text)} and {@code float(text)}. Underscores and non-ASCII digits are left to Python. */
public final class Parsing {
    private static final long ZEROS = Words.repeat('0');
    private static final long POINTS = Words.repeat('.' ^ '0');
    private static final int MINUS = '-' ^ '0';
    private static final long[] TENS = new long[19];

    /** A bit of {@link #MINUS}. */
    private static final int MARK = 16;

    /** For a number's first byte, what turns a minus sign into the digit 0. */
    private static final int[] SIGNS = new int[256];

    // By a word's form: the byte that held its point (8 for none), plus MARK if it is negative.
    private static final double[] SCALES = new double[2 * MARK];
    private static final int[] SHORTEST = new int[2 * MARK];

    /** The decimal digits that always fit an unsigned long. */
    private static final int MAX_DIGITS = 19;

    static {
        SIGNS['-'] = MINUS;
        for (int power = 0; power < TENS.length; power++) {
            TENS[power] = power == 0 ? 1 : 10 * TENS[power - 1];
        }
        for (int place = 0; place <= 8; place++) {
            SCALES[place] = TENS[8 - place];
            SCALES[place + MARK] = -SCALES[place];
            SHORTEST[place] = place < 8 ? 2 : 1;
            SHORTEST[place + MARK] = SHORTEST[place] + 1;
        }
    }

    private Parsing() {
    }

    public static long toInt(Memory memory, long text) {
        int length = View.length(text);
        long word = Words.get(memory.bytes, View.start(text));
        int sign = SIGNS[(int) word & 0xFF];
        long negative = -sign >> 31;
        long digits = alignRight(word ^ sign, length);
        if (length > 8 || length + negative <= 0 || nonDigits(digits) != 0) {
            return toAnyInt(memory.bytes, text);
        }
        return (value(digits) ^ negative) - negative;
    }

    /** Reads up to eight characters with no branch on the sign, the length or the place of the point. */
    public static double toFloat(Memory memory, long text) {
        int length = View.length(text);
        if (length > 8) {
            return toLongerFloat(memory.bytes, text);
        }
        long word = Words.get(memory.bytes, View.start(text));
        int sign = SIGNS[(int) word & 0xFF];
        long digits = alignRight(word ^ sign, length);
        long point = Words.firstEqual(digits, POINTS);
        long joined = withoutPoint(digits, point);
        int form = (Long.numberOfTrailingZeros(point) >>> 3 | sign & MARK) & 2 * MARK - 1;
        if (nonDigits(joined) != 0 || length < SHORTEST[form]) {
            return toAnyFloat(memory.bytes, text);
        }
        // Both numbers are exact doubles, so the quotient is correctly rounded.
        return value(joined) / SCALES[form];
    }

    /** If the point is among the first eight characters, up to 16 more digits are nearly as quick. */
    private static double toLongerFloat(byte[] bytes, long text) {
        long word = Words.get(bytes, View.start(text));
        int sign = SIGNS[(int) word & 0xFF];
        long point = Words.firstEqual(word ^ ZEROS, POINTS);
        long head = withoutPoint(word ^ ZEROS ^ sign, point);
        int count = View.length(text) - 8;
        int decimals = 7 - (Long.numberOfTrailingZeros(point) >>> 3) + count;
        double magnitude = Double.NaN;
        if (point != 0 && count <= 8) {
            long tail = alignRight(Words.get(bytes, View.start(text) + 8), count);
            if ((nonDigits(head) | nonDigits(tail)) == 0) {
                magnitude = PowersOfTen.divide(value(head) * TENS[count - 1] + value(tail), decimals);
            }
        } else if (point != 0 && count <= 16) {
            long middle = Words.get(bytes, View.start(text) + 8) ^ ZEROS;
            long tail = alignRight(Words.get(bytes, View.start(text) + 16), count - 8);
            long leading = value(head) * TENS[7] + value(middle);
            boolean fits = leading < TENS[MAX_DIGITS + 8 - count];
            if ((nonDigits(head) | nonDigits(middle) | nonDigits(tail)) == 0 && fits) {
                magnitude = PowersOfTen.approach(leading * TENS[count - 8] + value(tail), -decimals, false);
            }
        }
        return Double.isNaN(magnitude) ? toAnyFloat(bytes, text) : withSign(magnitude, sign);
    }

    /** Moves the decimals up over the point, if there is one, which leaves a last digit of 0. */
    private static long withoutPoint(long digits, long point) {
        return digits & point - 1 | digits >>> 8 & -point;
    }

    private static double withSign(double magnitude, int sign) {
        return magnitude * SCALES[8 | sign & MARK];
    }

    /** The first {@code length} characters as digit values in the word's last bytes. */
    private static long alignRight(long word, int length) {
        return (word ^ ZEROS) << -8 * length;
    }

    /** Flags the first byte that is above 9. Later flags are right unless a carry came from a non-ASCII byte. */
    private static long nonDigits(long digits) {
        return (digits + 0x76 * Words.ONES | digits) & Words.FLAGS;
    }

    /** The number that eight digit values spell, by joining neighbours three times. */
    private static long value(long digits) {
        long pairs = digits * (10 << 8 | 1) >>> 8 & 0x00FF00FF00FF00FFL;
        long fours = pairs * (100 << 16 | 1) >>> 16 & 0x0000FFFF0000FFFFL;
        return fours * (10_000L << 32 | 1) >>> 32;
    }

    /** The end of the run of digits at {@code from}. */
    static int skipDigits(byte[] bytes, int from, int end) {
        int at = from;
        long others = nonDigits(Words.get(bytes, at) ^ ZEROS);
        while (others == 0 && at < end) {
            at += 8;
            others = nonDigits(Words.get(bytes, at) ^ ZEROS);
        }
        return Math.min(end, at + (Long.numberOfTrailingZeros(others) >>> 3));
    }

    private static long appendDigits(long number, byte[] bytes, int from, int end) {
        long result = number;
        for (int at = from; at < end; at += 8) {
            int count = Math.min(8, end - at);
            result = result * TENS[count] + value(alignRight(Words.get(bytes, at), count));
        }
        return result;
    }

    private static long toAnyInt(byte[] bytes, long text) {
        long number = strip(bytes, text);
        int end = View.end(number);
        int start = skipSign(bytes, View.start(number), end);
        if (start == end || skipDigits(bytes, start, end) != end) {
            throw failure(bytes, text);
        }
        long magnitude = appendDigits(0, bytes, start, end);
        if (end - start > MAX_DIGITS || magnitude < 0) {
            throw Unusual.RECORD;
        }
        return bytes[View.start(number)] == '-' ? -magnitude : magnitude;
    }

    private static double toAnyFloat(byte[] bytes, long text) {
        long number = strip(bytes, text);
        int end = View.end(number);
        int whole = skipSign(bytes, View.start(number), end);
        int wholeEnd = skipDigits(bytes, whole, end);
        int fraction = wholeEnd < end && bytes[wholeEnd] == '.' ? wholeEnd + 1 : wholeEnd;
        int fractionEnd = skipDigits(bytes, fraction, end);
        int digitCount = wholeEnd - whole + fractionEnd - fraction;
        double magnitude;
        if (digitCount == 0) {
            magnitude = named(bytes, View.between(whole, end));
        } else {
            int exponent = (fractionEnd == end ? 0 : exponent(bytes, fractionEnd, text, end)) - fractionEnd + fraction;
            if (digitCount <= MAX_DIGITS) {
                long digits = appendDigits(appendDigits(0, bytes, whole, wholeEnd), bytes, fraction, fractionEnd);
                magnitude = PowersOfTen.scale(digits, exponent, false);
            } else {
                magnitude = scaleLeadingDigits(bytes, whole, fractionEnd, exponent);
            }
            if (Double.isNaN(magnitude)) {
                magnitude = Double.parseDouble(ascii(bytes, View.between(whole, end)));
            }
        }
        return withSign(magnitude, SIGNS[bytes[View.start(number)] & 0xFF]);
    }

    private static double scaleLeadingDigits(byte[] bytes, int start, int end, int exponent) {
        long digits = 0;
        int kept = 0;
        int dropped = 0;
        for (int at = start; at < end; at++) {
            if (bytes[at] == '.') {
                continue;
            }
            if (kept < MAX_DIGITS) {
                digits = digits * 10 + bytes[at] - '0';
                kept += digits == 0 ? 0 : 1;
            } else {
                dropped++;
            }
        }
        return PowersOfTen.scale(digits, exponent + dropped, dropped > 0);
    }

    private static int exponent(byte[] bytes, int at, long text, int end) {
        int start = skipSign(bytes, at + 1, end);
        if ((bytes[at] | 0x20) != 'e' || start == end || skipDigits(bytes, start, end) != end) {
            throw failure(bytes, text);
        }
        if (end - start > 8) {
            throw Unusual.RECORD;
        }
        int magnitude = (int) appendDigits(0, bytes, start, end);
        return bytes[at + 1] == '-' ? -magnitude : magnitude;
    }

    private static double named(byte[] bytes, long name) {
        if (View.length(name) == "inf".length() || View.length(name) == "infinity".length()) {
            String lower = ascii(bytes, name).toLowerCase(Locale.ROOT);
            if (lower.equals("nan")) {
                return Double.NaN;
            }
            if ("infinity".startsWith(lower)) {
                return Double.POSITIVE_INFINITY;
            }
        }
        throw failure(bytes, name);
    }

    private static int skipSign(byte[] bytes, int at, int end) {
        // '+' and '-' are 0x2B and 0x2D. Computed, since the sign of real data is close to random.
        return at < end ? at + (((bytes[at] - '+' & ~2) == 0) ? 1 : 0) : at;
    }

    private static long strip(byte[] bytes, long text) {
        int start = View.start(text);
        int end = View.end(text);
        while (start < end && isSpace(bytes[start])) {
            start++;
        }
        while (start < end && isSpace(bytes[end - 1])) {
            end--;
        }
        return View.between(start, end);
    }

    private static boolean isSpace(byte value) {
        return value <= ' ' && (value == ' ' || value >= '\t' && value <= '\r');
    }

    private static String ascii(byte[] bytes, long text) {
        return new String(bytes, View.start(text), View.length(text), StandardCharsets.ISO_8859_1);
    }

    /** A ValueError, unless the text has a character that Python might accept. */
    private static RuntimeException failure(byte[] bytes, long text) {
        for (int at = View.start(text); at < View.end(text); at++) {
            if (bytes[at] < ' ' && !isSpace(bytes[at]) || bytes[at] == '_') {
                return Unusual.RECORD;
            }
        }
        return Raised.VALUE_ERROR;
    }
}
