package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The subset of CBOR in which values cross between Java and Python.
 *
 * <p>The plain values are null, Boolean, Long, BigInteger, Double, String, {@link Bytes}, BigDecimal, LocalDate,
 * LocalDateTime, OffsetDateTime, and {@link Tuple}, List, Set and Map of those. Narrower numbers, characters, byte
 * arrays and other collections are written as the nearest of them.
 */
public final class Cbor {
    static final int DEEPEST = 400;

    static final int UNSIGNED = 0;
    static final int NEGATIVE = 1;
    static final int BYTES = 2;
    static final int TEXT = 3;
    static final int ARRAY = 4;
    static final int MAP = 5;
    static final int TAG = 6;
    static final int SIMPLE = 7;

    static final int FALSE = 20;
    static final int TRUE = 21;
    static final int NULL = 22;
    static final int HALF = 25;
    static final int SINGLE = 26;
    static final int DOUBLE = 27;

    static final int BIG_UNSIGNED = 2;
    static final int BIG_NEGATIVE = 3;
    static final int DECIMAL = 4;
    static final int SET = 258;
    static final int DATE = 1004;
    static final int TUPLE = 51000;
    static final int DATE_TIME = 51001;
    static final int SURROGATE_TEXT = 51002;

    private Cbor() {}

    /**
     * Returns the bytes for a plain value.
     *
     * @throws IllegalArgumentException if it holds anything else, or is nested more than 400 deep
     */
    public static byte[] encode(Object value) {
        return new Writer().value(value).toBytes();
    }

    /**
     * Returns the plain value that the bytes hold.
     *
     * @throws IllegalArgumentException if they are not exactly one such value
     */
    public static Object decode(byte[] data) {
        return decode(data, 0, data.length);
    }

    /** Does what {@link #decode(byte[])} does, for a part of an array. */
    public static Object decode(byte[] data, int offset, int length) {
        return new CborReader(data, offset, length).only();
    }

    /** Writes items one after another into a buffer that grows. */
    public static final class Writer {
        private byte[] buffer = new byte[64];
        private int size;

        /** Makes an empty writer. */
        public Writer() {}

        /** Starts an array, whose items must follow. */
        public Writer array(int items) {
            return head(ARRAY, items);
        }

        /** Starts a map, whose keys and values must follow in turn. */
        public Writer map(int entries) {
            return head(MAP, entries);
        }

        /** Writes an integer. */
        public Writer integer(long value) {
            return value < 0 ? head(NEGATIVE, ~value) : head(UNSIGNED, value);
        }

        /** Writes any plain value. */
        public Writer value(Object value) {
            return write(value, 0);
        }

        /** Writes a key as {@link Keys#encode} does. */
        Writer key(Object key) {
            Object identity = Keys.identity(key);
            if (identity instanceof Tuple) {
                head(TAG, TUPLE).array(((Tuple) identity).size());
                for (Object item : (Tuple) identity) {
                    key(item);
                }
                return this;
            }
            return identity instanceof Set ? sortedMembers((Set<?>) identity) : value(identity);
        }

        /** Copies bytes that are already CBOR. */
        public Writer raw(byte[] bytes, int offset, int length) {
            reserve(length);
            System.arraycopy(bytes, offset, buffer, size, length);
            size += length;
            return this;
        }

        /** Returns the number of bytes written. */
        public int size() {
            return size;
        }

        /** Returns a copy of what was written. */
        public byte[] toBytes() {
            return Arrays.copyOf(buffer, size);
        }

        private Writer write(Object value, int depth) {
            if (value instanceof String || value instanceof Character) {
                return string(value.toString());
            }
            if (value instanceof Number) {
                return number((Number) value);
            }
            if (value == null || value instanceof Boolean) {
                return head(SIMPLE, value == null ? NULL : (Boolean) value ? TRUE : FALSE);
            }
            if (value instanceof Tuple) {
                return head(TAG, TUPLE).items(((Tuple) value).toList(), depth + 2);
            }
            if (value instanceof Set) {
                return head(TAG, SET).items((Set<?>) value, depth + 2);
            }
            if (value instanceof Collection) {
                return items((Collection<?>) value, depth + 1);
            }
            if (value instanceof Map) {
                return entries((Map<?, ?>) value, depth + 1);
            }
            if (value instanceof Bytes || value instanceof byte[]) {
                byte[] content = value instanceof Bytes ? ((Bytes) value).content : (byte[]) value;
                return head(BYTES, content.length).raw(content, 0, content.length);
            }
            return date(value);
        }

        private Writer string(String value) {
            if (Surrogates.nextLone(value, 0) >= 0) {
                return head(TAG, SURROGATE_TEXT).value(Surrogates.encode(value));
            }
            byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
            return head(TEXT, utf8.length).raw(utf8, 0, utf8.length);
        }

        private Writer number(Number value) {
            if (Values.isLong(value)) {
                return integer(value.longValue());
            }
            if (Values.isFloat(value)) {
                return fixed(SIMPLE << 5 | DOUBLE, Double.doubleToLongBits(value.doubleValue()), Long.BYTES);
            }
            if (value instanceof BigDecimal) {
                BigDecimal decimal = (BigDecimal) value;
                return head(TAG, DECIMAL).array(2).integer(-(long) decimal.scale()).number(decimal.unscaledValue());
            }
            if (!(value instanceof BigInteger)) {
                throw notPlain(value);
            }
            boolean negative = ((BigInteger) value).signum() < 0;
            BigInteger magnitude = negative ? ((BigInteger) value).not() : (BigInteger) value;
            if (magnitude.bitLength() <= Long.SIZE) {
                return head(negative ? NEGATIVE : UNSIGNED, magnitude.longValue());
            }
            byte[] bytes = magnitude.toByteArray();
            int signByte = bytes[0] == 0 ? 1 : 0;
            head(TAG, negative ? BIG_NEGATIVE : BIG_UNSIGNED).head(BYTES, bytes.length - signByte);
            return raw(bytes, signByte, bytes.length - signByte);
        }

        private Writer date(Object value) {
            if (value instanceof LocalDate) {
                return head(TAG, DATE).value(value.toString());
            }
            if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
                return head(TAG, DATE_TIME).value(DateTimeFormatter.ISO_DATE_TIME.format((Temporal) value));
            }
            throw notPlain(value);
        }

        private Writer items(Collection<?> items, int depth) {
            checkDepth(depth);
            array(items.size());
            for (Object item : items) {
                write(item, depth);
            }
            return this;
        }

        private Writer entries(Map<?, ?> entries, int depth) {
            checkDepth(depth);
            map(entries.size());
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                write(entry.getKey(), depth).write(entry.getValue(), depth);
            }
            return this;
        }

        private Writer sortedMembers(Set<?> members) {
            List<Bytes> encoded = new ArrayList<>();
            for (Object member : members) {
                encoded.add(new Bytes(Keys.encode(member)));
            }
            Collections.sort(encoded);
            head(TAG, SET).array(encoded.size());
            for (Bytes member : encoded) {
                raw(member.content, 0, member.content.length);
            }
            return this;
        }

        /** Writes a major type with its unsigned argument, in the fewest bytes. */
        private Writer head(int major, long argument) {
            if (argument >= 0 && argument < 24) {
                return fixed(major << 5 | (int) argument, 0, 0);
            }
            int logWidth = argument >>> 8 == 0 ? 0 : argument >>> 16 == 0 ? 1 : argument >>> 32 == 0 ? 2 : 3;
            return fixed(major << 5 | 24 + logWidth, argument, 1 << logWidth);
        }

        private Writer fixed(int first, long bits, int width) {
            reserve(1 + width);
            buffer[size++] = (byte) first;
            for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
                buffer[size++] = (byte) (bits >>> shift);
            }
            return this;
        }

        private void reserve(int more) {
            if (more > buffer.length - size) {
                int doubled = (int) Math.min(2L * buffer.length, Integer.MAX_VALUE - 8);
                buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, more), doubled));
            }
        }

        private static void checkDepth(int depth) {
            if (depth > DEEPEST) {
                throw new IllegalArgumentException("cannot save a value nested more than " + DEEPEST + " deep");
            }
        }

        private static IllegalArgumentException notPlain(Object value) {
            return new IllegalArgumentException("cannot save a " + value.getClass().getName() + ": only null, booleans,"
                    + " numbers, strings, bytes, dates, and tuples, lists, sets and maps of them");
        }
    }
}
