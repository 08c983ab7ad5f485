package redlib.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.Row;

/** Spark's strings and rows, a batch at a time, in the form that the kernel takes from Python: {@code marshal}. */
final class Marshal {
    private static final int MOST_RECORDS = 4096;
    private static final int ENOUGH_BYTES = 1 << 18;
    private static final int DIGIT_BITS = 15;
    /** More than any value needs beside its text. */
    private static final int SLACK = 32;

    private final int[] starts = new int[MOST_RECORDS + 1];
    private ByteBuffer buffer = ByteBuffer.allocate(2 * ENOUGH_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    /** Replaces the batch with the next records, and tells how many it holds. */
    int fill(Iterator<?> records) {
        buffer.clear().put((byte) '[').putInt(0);
        int count = 0;
        while (count < MOST_RECORDS && buffer.position() < ENOUGH_BYTES && records.hasNext()) {
            starts[count++] = buffer.position();
            write(records.next());
        }
        starts[count] = buffer.position();
        buffer.putInt(1, count).flip();
        return count;
    }

    ByteBuffer batch() {
        return buffer;
    }

    /** One record of the batch, which Python can load by itself. */
    byte[] record(int index) {
        return Arrays.copyOfRange(buffer.array(), starts[index], starts[index + 1]);
    }

    private void write(Object value) {
        reserve(0);
        if (value instanceof String) {
            byte[] text = ((String) value).getBytes(StandardCharsets.UTF_8);
            reserve(text.length);
            buffer.put((byte) 'u').putInt(text.length).put(text);
        } else if (value instanceof Double || value instanceof Float) {
            buffer.put((byte) 'g').putDouble(((Number) value).doubleValue());
        } else if (value instanceof Number) {
            writeInteger(((Number) value).longValue());
        } else if (value instanceof Boolean) {
            buffer.put((byte) ((Boolean) value ? 'T' : 'F'));
        } else if (value == null) {
            buffer.put((byte) 'N');
        } else {
            Row row = (Row) value;
            buffer.put((byte) '(').putInt(row.length());
            for (int i = 0; i < row.length(); i++) {
                write(row.get(i));
            }
        }
    }

    private void writeInteger(long value) {
        if (value == (int) value) {
            buffer.put((byte) 'i').putInt((int) value);
            return;
        }
        // Read as unsigned, this is right for Long.MIN_VALUE too.
        long size = Math.abs(value);
        int digits = (Long.SIZE - Long.numberOfLeadingZeros(size) + DIGIT_BITS - 1) / DIGIT_BITS;
        buffer.put((byte) 'l').putInt(value < 0 ? -digits : digits);
        for (; size != 0; size >>>= DIGIT_BITS) {
            buffer.putShort((short) (size & (1 << DIGIT_BITS) - 1));
        }
    }

    private void reserve(int bytes) {
        if (buffer.remaining() < bytes + SLACK) {
            int needed = Math.addExact(buffer.position() + SLACK, bytes);
            buffer = ByteBuffer.allocate(Math.max(needed, 2 * buffer.capacity()))
                .order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
        }
    }
}
