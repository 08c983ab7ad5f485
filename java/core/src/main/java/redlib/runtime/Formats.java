package redlib.runtime;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Numbers as text, and padding. */
public final class Formats {
    /** A float is the nearest to at most one decimal of this many digits. */
    private static final int SAFE_DIGITS = 15;
    private static final int SHORT_PLACES = 6;
    private static final int LONGEST_NUMBER = 20;
    private static final long FRACTION_BITS = (1L << 52) - 1;

    private Formats() {
    }

    public static long integer(Memory memory, long value) {
        return decimal(memory, value < 0, value, 0);
    }

    /** Writes the digits of a number, whatever its sign, with a point before the last few. */
    private static long decimal(Memory memory, boolean negative, long digits, int places) {
        int end = memory.reserveBytes(LONGEST_NUMBER) + LONGEST_NUMBER;
        byte[] bytes = memory.bytes;
        int at = end;
        long rest = digits;
        for (int left = places; left >= 0 || rest != 0; left--) {
            bytes[--at] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
            if (left == 1) {
                bytes[--at] = '.';
            }
        }
        if (negative) {
            bytes[--at] = '-';
        }
        memory.takeBytes(end);
        return View.between(at, end);
    }

    /** Python's {@code repr}: the fewest digits that read back as the same float. */
    public static long real(Memory memory, double value) {
        if (!Double.isFinite(value) || value == 0) {
            return fixed(memory, value, 1);
        }
        // Most floats in data have few places. With no more than the safe digits, any that reads back is the one.
        for (int places = 1; places <= SHORT_PLACES && Math.abs(value) >= 1e-4 && Math.abs(value) < 1e9; places++) {
            if (Floats.roundTo(value, places) == value) {
                return fixed(memory, value, places);
            }
        }
        Usual.require(Math.abs(value) >= Double.MIN_NORMAL);
        BigDecimal exact = new BigDecimal(value);
        BigDecimal near;
        int digits = SAFE_DIGITS;
        do {
            // Floats lie closer below a power of two than above it, so there the nearest decimal may not be the one.
            Usual.require(digits < SAFE_DIGITS + 2 || (Double.doubleToRawLongBits(value) & FRACTION_BITS) != 0);
            near = exact.round(new MathContext(digits++, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        } while (Double.parseDouble(near.toString()) != value);
        int exponent = near.precision() - near.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            return Texts.of(memory, near.setScale(Math.max(near.scale(), 1)).toPlainString());
        }
        String sign = exponent < 0 ? "e-" : "e+";
        String mantissa = near.scaleByPowerOfTen(-exponent).toPlainString();
        return Texts.of(memory, mantissa + sign + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent));
    }

    /** Python's format {@code .Nf}. */
    public static long fixed(Memory memory, double value, long places) {
        double units = Floats.nearestUnits(Math.abs(value), places);
        if (!Double.isNaN(units)) {
            return decimal(memory, Double.doubleToRawLongBits(value) < 0, (long) units, (int) places);
        }
        if (Double.isNaN(value)) {
            return Texts.of(memory, "nan");
        }
        String size = Double.isInfinite(value) ? "inf"
            : new BigDecimal(Math.abs(value)).setScale((int) places, RoundingMode.HALF_EVEN).toPlainString();
        return Texts.of(memory, Double.doubleToRawLongBits(value) < 0 ? "-" + size : size);
    }

    /** Pads to a width. As in a format, the side is one of {@code <>^}, or {@code =} for padding after a sign. */
    public static long pad(Memory memory, long text, long width, long fill, long side) {
        Characters.ord(memory, fill);
        long lacking = Math.max(width, 0) - Characters.length(memory, text);
        if (lacking <= 0) {
            return text;
        }
        byte lead = View.length(text) == 0 ? 0 : memory.bytes[View.start(text)];
        long sign = View.of(View.start(text), side == '=' && (lead == '-' || lead == '+') ? 1 : 0);
        long before = side == '<' ? 0 : side == '^' ? lacking / 2 : lacking;
        int first = Texts.push(memory, sign);
        Texts.repeat(memory, fill, before);
        Texts.push(memory, Texts.after(text, sign));
        Texts.repeat(memory, fill, lacking - before);
        return View.between(first, memory.byteTop);
    }
}
