package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads one plain value. No length is trusted, so memory follows the bytes that are really there. */
final class CborReader {
    private final byte[] data;
    private final int start;
    private final int end;
    private int at;

    CborReader(byte[] data, int offset, int length) {
        this.data = data;
        this.start = Objects.checkFromIndexSize(offset, length, data.length);
        this.end = offset + length;
        this.at = offset;
    }

    Object only() {
        Object value = read(0);
        if (at != end) {
            throw error("trailing bytes");
        }
        return value;
    }

    private Object read(int depth) {
        int first = data[skip(1)] & 0xFF;
        int major = first >> 5;
        long argument = argument(first & 31);
        if (major >= Cbor.ARRAY && major <= Cbor.TAG && depth >= Cbor.DEEPEST) {
            throw error("nested more than " + Cbor.DEEPEST + " deep");
        }
        switch (major) {
            case Cbor.UNSIGNED:
                return argument >= 0 ? (Object) argument : unsigned(argument);
            case Cbor.NEGATIVE:
                return argument >= 0 ? (Object) ~argument : unsigned(argument).not();
            case Cbor.BYTES:
                return new Bytes(Arrays.copyOfRange(data, skip(argument), at));
            case Cbor.TEXT:
                return text(argument);
            case Cbor.ARRAY:
                return array(present(argument), depth + 1);
            case Cbor.MAP:
                return map(present(argument), depth + 1);
            case Cbor.TAG:
                return tagged(argument, read(depth + 1));
            default:
                return simple(first & 31, argument);
        }
    }

    private long argument(int code) {
        if (code < 24) {
            return code;
        }
        if (code > 27) {
            throw error("an indefinite length or a reserved code");
        }
        long argument = 0;
        for (int i = skip(1 << code - 24); i < at; i++) {
            argument = argument << 8 | data[i] & 0xFF;
        }
        return argument;
    }

    private String text(long length) {
        int from = skip(length);
        String text = new String(data, from, at - from, StandardCharsets.UTF_8);
        // Malformed bytes decode to the replacement character, and so do not encode back to themselves.
        if (text.indexOf('\uFFFD') >= 0) {
            byte[] again = text.getBytes(StandardCharsets.UTF_8);
            return wellFormed(Arrays.equals(again, 0, again.length, data, from, at) ? text : null);
        }
        return text;
    }

    private String wellFormed(String decoded) {
        if (decoded == null) {
            throw error("text that is not UTF-8");
        }
        return decoded;
    }

    private List<Object> array(int size, int depth) {
        List<Object> items = new ArrayList<>(Math.min(size, 1024));
        for (int i = 0; i < size; i++) {
            items.add(read(depth));
        }
        return items;
    }

    private Map<Object, Object> map(int size, int depth) {
        Entries entries = new Entries();
        for (int i = 0; i < size; i++) {
            Object key = read(depth);
            int before = entries.size();
            Object displaced = entries.put(key, read(depth));
            if (entries.size() == before) {
                entries.displaced.add(new AbstractMap.SimpleEntry<>(key, displaced));
            }
        }
        return entries;
    }

    private Object tagged(long tag, Object content) {
        if ((tag == Cbor.BIG_UNSIGNED || tag == Cbor.BIG_NEGATIVE) && content instanceof Bytes) {
            BigInteger magnitude = new BigInteger(1, ((Bytes) content).content);
            return Values.compact(tag == Cbor.BIG_NEGATIVE ? magnitude.not() : magnitude);
        }
        if (tag == Cbor.SURROGATE_TEXT && content instanceof Bytes) {
            return wellFormed(Surrogates.decode(((Bytes) content).content));
        }
        if (tag == Cbor.TUPLE && content instanceof List) {
            return new Tuple(((List<?>) content).toArray());
        }
        if (tag == Cbor.SET && content instanceof List) {
            return new LinkedHashSet<Object>((List<?>) content);
        }
        if (tag == Cbor.DECIMAL && content instanceof List && ((List<?>) content).size() == 2) {
            return decimal(((List<?>) content).get(0), ((List<?>) content).get(1));
        }
        if ((tag == Cbor.DATE || tag == Cbor.DATE_TIME) && content instanceof String) {
            return date(tag, (String) content);
        }
        throw error("tag " + Long.toUnsignedString(tag) + ", which is unknown or has the wrong content");
    }

    private BigDecimal decimal(Object exponent, Object mantissa) {
        if (!(exponent instanceof Long) || (int) -(Long) exponent != -(Long) exponent || !Values.isInteger(mantissa)) {
            throw error("a decimal that is malformed or out of range");
        }
        return new BigDecimal(Values.bigInteger(mantissa), (int) -(Long) exponent);
    }

    private Object date(long tag, String text) {
        try {
            if (tag == Cbor.DATE) {
                return LocalDate.parse(text);
            }
            TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
            boolean zoned = parsed.isSupported(ChronoField.OFFSET_SECONDS);
            return zoned ? OffsetDateTime.from(parsed) : LocalDateTime.from(parsed);
        } catch (DateTimeException malformed) {
            throw error("a malformed date");
        }
    }

    private Object simple(int code, long bits) {
        switch (code) {
            case Cbor.FALSE:
                return false;
            case Cbor.TRUE:
                return true;
            case Cbor.NULL:
                return null;
            case Cbor.HALF:
                return half((int) bits);
            case Cbor.SINGLE:
                return (double) Float.intBitsToFloat((int) bits);
            case Cbor.DOUBLE:
                return Double.longBitsToDouble(bits);
            default:
                throw error("an unknown simple value");
        }
    }

    private static double half(int bits) {
        int exponent = bits >> 10 & 31;
        double fraction = bits & 1023;
        double size = exponent == 0 ? Math.scalb(fraction, -24) : Math.scalb(fraction + 1024, exponent - 25);
        if (exponent == 31) {
            size = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        }
        return bits >> 15 == 0 ? size : -size;
    }

    private static BigInteger unsigned(long bits) {
        return BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
    }

    /** Returns a count of bytes, or of items, once it is known that so many bytes remain. */
    private int present(long count) {
        if (count < 0 || count > end - at) {
            throw error("truncated");
        }
        return (int) count;
    }

    /** Moves past some bytes and returns where they start. */
    private int skip(long count) {
        int from = at;
        at += present(count);
        return from;
    }

    private IllegalArgumentException error(String problem) {
        return new IllegalArgumentException("damaged data at byte " + (at - start) + ": " + problem);
    }

    /** A decoded map. Python can write a key twice (two NaNs), and the earlier entries must not be lost. */
    static final class Entries extends LinkedHashMap<Object, Object> {
        private static final long serialVersionUID = 1L;

        final ArrayList<Map.Entry<Object, Object>> displaced = new ArrayList<>();
    }
}
