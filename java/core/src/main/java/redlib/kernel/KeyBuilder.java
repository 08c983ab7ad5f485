package redlib.kernel;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import redlib.Tuple;
import redlib.runtime.Memory;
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
    private static final int SLACK = 32;

    byte[] bytes = new byte[128];
    int length;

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

    public KeyBuilder text(Memory memory, long text) {
        return text(memory.bytes, View.start(text), View.length(text));
    }

    public KeyBuilder tuple(int size) {
        return item(TUPLE, size);
    }

    KeyBuilder reset() {
        length = 0;
        return this;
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
        byte[] utf8 = value instanceof String ? KeyWords.utf8((String) value) : null;
        if (utf8 != null) {
            text(Arrays.copyOf(utf8, utf8.length + SLACK), 0, utf8.length);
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

    private KeyBuilder text(byte[] utf8, int start, int size) {
        item(TEXT, size);
        reserve(size);
        for (int done = 0; done < size; done += Long.BYTES) {
            Words.set(bytes, length + done, Words.get(utf8, start + done));
        }
        length += size;
        return this;
    }

    private KeyBuilder item(int kind, long number) {
        int size = Long.SIZE + 7 - Long.numberOfLeadingZeros(number) >>> 3;
        reserve(0);
        bytes[length] = (byte) (kind | size);
        Words.set(bytes, length + 1, number);
        length += 1 + size;
        return this;
    }

    private void reserve(int count) {
        if (count > bytes.length - SLACK - length) {
            bytes = Arrays.copyOf(bytes, Math.multiplyExact(2, length + count + SLACK));
        }
    }

    static Object read(byte[] bytes) {
        return read(ByteBuffer.wrap(bytes));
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
