package redlib.kernel;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import redlib.Surrogates;
import redlib.Tuple;
import redlib.runtime.Memory;
import redlib.runtime.Times;
import redlib.runtime.Usual;
import redlib.runtime.View;
import redlib.runtime.Words;

/**
 * Spells a tuple, float, bool or None as bytes, so that equal keys have equal bytes. A tuple's items follow it:
 * {@code tuple(2).text(memory, name).integer(year)}.
 *
 * <p>Each item is a byte for its kind and the size of its number, that number, and then the bytes of a string.
 */
public final class KeyBuilder {
    private static final int NONE = 0x00;
    private static final int BOOL = 0x10;
    private static final int INTEGER = 0x20;
    private static final int REAL = 0x30;
    private static final int TEXT = 0x40;
    private static final int TUPLE = 0x50;
    private static final int DATE = 0x60;
    private static final int DATE_TIME = 0x70;

    /** Holds the keys of a batch, one after another. */
    final Memory memory = new Memory();

    private int start;

    KeyBuilder() {
    }

    public KeyBuilder none() {
        return item(NONE, 0);
    }

    public KeyBuilder bool(boolean value) {
        return item(BOOL, value ? 1 : 0);
    }

    public KeyBuilder integer(long value) {
        return item(INTEGER, value << 1 ^ value >> 63);
    }

    /** Adding zero makes the two zeros one key, and {@code doubleToLongBits} does that for the NaNs. */
    public KeyBuilder real(double value) {
        return item(REAL, Long.reverseBytes(Double.doubleToLongBits(value + 0.0)));
    }

    public KeyBuilder text(Memory source, long text) {
        int size = View.length(text);
        item(TEXT, size);
        if (size > Long.BYTES) {
            memory.pushText(source.bytes, text);
        } else {
            Words.set(memory.bytes, memory.byteTop, Words.get(source.bytes, View.start(text)));
            memory.byteTop += size;
        }
        return this;
    }

    KeyBuilder date(long date) {
        return item(DATE, date);
    }

    /** Throws for a zone other than UTC, where equal keys would have different bytes. */
    KeyBuilder dateTime(long time) {
        Usual.require(Times.zone(time) == Times.NAIVE || Times.zone(time) == 0);
        return item(DATE_TIME, time);
    }

    public KeyBuilder tuple(int size) {
        return item(TUPLE, size);
    }

    KeyBuilder begin() {
        start = memory.byteTop;
        return this;
    }

    /** The view of what was added since {@link #begin}. */
    long end() {
        return View.between(start, memory.byteTop);
    }

    void clear() {
        memory.release(0);
    }

    /** Adds a plain value, and tells whether it is of a type that has a spelling. */
    boolean value(Object value) {
        if (value instanceof Tuple) {
            boolean spelled = true;
            tuple(((Tuple) value).size());
            for (Object item : (Tuple) value) {
                spelled &= value(item);
            }
            return spelled;
        }
        byte[] utf8 = value instanceof String ? utf8((String) value) : null;
        if (utf8 != null) {
            item(TEXT, utf8.length).memory.pushText(utf8);
        } else if (value instanceof Long) {
            integer((Long) value);
        } else if (value instanceof Double) {
            real((Double) value);
        } else if (value instanceof Boolean) {
            bool((Boolean) value);
        } else {
            none();
            return value == null;
        }
        return true;
    }

    private KeyBuilder item(int kind, long number) {
        int size = Long.SIZE + 7 - Long.numberOfLeadingZeros(number) >>> 3;
        int at = memory.reserveBytes(0);
        memory.bytes[at] = (byte) (kind | size);
        Words.set(memory.bytes, at + 1, number);
        memory.byteTop = at + 1 + size;
        return this;
    }

    /** A string's UTF-8, or null if it has a lone surrogate. */
    static byte[] utf8(String text) {
        return Surrogates.nextLone(text, 0) < 0 ? text.getBytes(StandardCharsets.UTF_8) : null;
    }

    /** The value of a key of one of {@link KeyVector}'s kinds that are bytes. */
    static Object read(int kind, byte[] bytes, long view) {
        if (kind == KeyVector.TEXT) {
            return new String(bytes, View.start(view), View.length(view), StandardCharsets.UTF_8);
        }
        return read(ByteBuffer.wrap(bytes, View.start(view), View.length(view)));
    }

    private static Object read(ByteBuffer in) {
        int head = in.get();
        long number = 0;
        for (int i = 0; i < (head & 0x0F); i++) {
            number |= (in.get() & 0xFFL) << 8 * i;
        }
        switch (head & 0xF0) {
            case NONE:
                return null;
            case BOOL:
                return number != 0;
            case INTEGER:
                return number >>> 1 ^ -(number & 1);
            case REAL:
                return Double.longBitsToDouble(Long.reverseBytes(number));
            case DATE:
                return Times.calendar(number);
            case DATE_TIME:
                return Times.box(number);
            case TEXT:
                byte[] text = new byte[(int) number];
                in.get(text);
                return new String(text, StandardCharsets.UTF_8);
            default:
                Object[] items = new Object[(int) number];
                for (int i = 0; i < items.length; i++) {
                    items[i] = read(in);
                }
                return Tuple.of(items);
        }
    }
}
