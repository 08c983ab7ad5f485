package redlib.standalone;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import redlib.Tuple;

/** Writes values as {@link redlib.runtime.Unmarshal} reads them, which is how compiled code is given data. */
final class Marshal extends ByteArrayOutputStream {
    private static final int DIGIT_BITS = 15;

    Marshal value(Object value) {
        if (value instanceof Long) {
            integer((Long) value);
        } else if (value instanceof Double) {
            long bits = Double.doubleToLongBits((Double) value);
            head('g', (int) bits);
            littleEndian((int) (bits >> 32), 4);
        } else if (value instanceof Boolean) {
            write((Boolean) value ? 'T' : 'F');
        } else if (value instanceof String) {
            byte[] text = ((String) value).getBytes(StandardCharsets.UTF_8);
            text(text, 0, text.length);
        } else if (value instanceof Tuple) {
            head('(', ((Tuple) value).size());
            ((Tuple) value).forEach(this::value);
        } else if (value instanceof List) {
            head('[', ((List<?>) value).size());
            ((List<?>) value).forEach(this::value);
        } else {
            write('N'); // Such as an integer past 64 bits. No layout here takes None, so its record fails.
        }
        return this;
    }

    void text(byte[] utf8, int start, int length) {
        head('u', length);
        write(utf8, start, length);
    }

    void head(char code, int number) {
        write(code);
        littleEndian(number, 4);
    }

    private void integer(long value) {
        long size = Math.abs(value);
        int digits = (Long.SIZE - Long.numberOfLeadingZeros(size) + DIGIT_BITS - 1) / DIGIT_BITS;
        head('l', value < 0 ? -digits : digits);
        for (; size != 0; size >>>= DIGIT_BITS) {
            littleEndian((int) size & (1 << DIGIT_BITS) - 1, 2);
        }
    }

    private void littleEndian(int number, int bytes) {
        for (int i = 0; i < bytes; i++) {
            write(number >> 8 * i);
        }
    }
}
