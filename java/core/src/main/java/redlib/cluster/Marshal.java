package redlib.cluster;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import redlib.Tuple;

/** Writes values in Python's {@code marshal} format, which is how compiled code is given data. */
public final class Marshal {
    private static final int DIGIT_BITS = 15;

    private ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

    /** Writes a number, a boolean, a string, or a tuple or list of those. Anything else is written as None. */
    public Marshal value(Object value) {
        if (value instanceof String) {
            byte[] text = ((String) value).getBytes(StandardCharsets.UTF_8);
            text(text, 0, text.length);
        } else if (value instanceof Double || value instanceof Float) {
            room(1 + Double.BYTES).put((byte) 'g').putDouble(((Number) value).doubleValue());
        } else if (value instanceof Long || value instanceof Integer || value instanceof Short
                || value instanceof Byte) {
            integer(((Number) value).longValue());
        } else if (value instanceof Boolean) {
            room(1).put((byte) ((Boolean) value ? 'T' : 'F'));
        } else if (value instanceof Tuple) {
            head('(', ((Tuple) value).size());
            ((Tuple) value).forEach(this::value);
        } else if (value instanceof List) {
            head('[', ((List<?>) value).size());
            ((List<?>) value).forEach(this::value);
        } else {
            room(1).put((byte) 'N');
        }
        return this;
    }

    /** Writes text that is already UTF-8. */
    public void text(byte[] utf8, int start, int length) {
        head('u', length);
        room(length).put(utf8, start, length);
    }

    /** Writes a type's code and a number, such as {@code '('} and the count of the items that will follow. */
    public void head(char code, int number) {
        room(1 + Integer.BYTES).put((byte) code).putInt(number);
    }

    /** Copies bytes that are already in the format. */
    public void writeBytes(byte[] marshalled) {
        room(marshalled.length).put(marshalled);
    }

    /** Returns the number of bytes written. */
    public int size() {
        return buffer.position();
    }

    /** Forgets what was written, and keeps the buffer. */
    public void reset() {
        buffer.clear();
    }

    /** Returns what was written, as a view that lasts until the next write. */
    public ByteBuffer view() {
        return buffer.duplicate().order(buffer.order()).flip();
    }

    /** Returns a copy of what was written. */
    public byte[] toByteArray() {
        return Arrays.copyOf(buffer.array(), size());
    }

    private void integer(long value) {
        if (value == (int) value) {
            head('i', (int) value);
            return;
        }
        // Read as unsigned, this is right for Long.MIN_VALUE too.
        long size = Math.abs(value);
        int digits = (Long.SIZE - Long.numberOfLeadingZeros(size) + DIGIT_BITS - 1) / DIGIT_BITS;
        head('l', value < 0 ? -digits : digits);
        for (; size != 0; size >>>= DIGIT_BITS) {
            room(Short.BYTES).putShort((short) (size & (1 << DIGIT_BITS) - 1));
        }
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.max(Math.addExact(size(), bytes), 2 * buffer.capacity());
            buffer = ByteBuffer.allocate(capacity).order(buffer.order()).put(buffer.flip());
        }
        return buffer;
    }
}
