package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells kinds of value apart, and converts between them. */
final class Values {
    private static final int LONGEST_QUOTE = 80;

    private Values() {}

    /** Tells whether the value is one of Java's four fixed-width integers. */
    static boolean isLong(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    static boolean isFloat(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    /** Tells whether Python would call the value an int, as it does a bool. */
    static boolean isInteger(Object value) {
        return isLong(value) || value instanceof BigInteger || value instanceof Boolean;
    }

    static boolean isNumber(Object value) {
        return isFloat(value) || isInteger(value) || value instanceof BigDecimal;
    }

    static boolean isNaN(Object value) {
        return isFloat(value) && Double.isNaN(((Number) value).doubleValue());
    }

    static boolean isNonFinite(Object value) {
        return isFloat(value) && !Double.isFinite(((Number) value).doubleValue());
    }

    /** Returns the items of a tuple or a list, and null for anything else. */
    static List<?> sequence(Object value) {
        return value instanceof Tuple ? ((Tuple) value).toList() : value instanceof List ? (List<?>) value : null;
    }

    /** Returns the value as an error message shows it. */
    static String quote(Object value) {
        String text = value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
        return Surrogates.escape(text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text);
    }

    /** Returns a number, or a boolean as 0 or 1. */
    static Number number(Object value) {
        return value instanceof Boolean ? Long.valueOf((Boolean) value ? 1 : 0) : (Number) value;
    }

    static BigInteger bigInteger(Object integer) {
        return integer instanceof BigInteger ? (BigInteger) integer : BigInteger.valueOf(number(integer).longValue());
    }

    /** Returns the exact value of a finite number. */
    static BigDecimal bigDecimal(Object number) {
        if (number instanceof BigDecimal) {
            return (BigDecimal) number;
        }
        return isFloat(number) ? new BigDecimal(((Number) number).doubleValue()) : new BigDecimal(bigInteger(number));
    }

    /** Returns a Long if the integer fits one. */
    static Number compact(BigInteger integer) {
        return integer.bitLength() < Long.SIZE ? Long.valueOf(integer.longValue()) : integer;
    }

    /** Returns a result with every map, set and list in it made unmodifiable. It takes the result over. */
    static Object frozen(Object result) {
        if (result instanceof Map) {
            Map<Object, Object> entries = new KeyMap();
            ((Map<?, ?>) result).forEach((key, value) -> entries.put(key, frozen(value)));
            return Collections.unmodifiableMap(entries);
        }
        List<?> items = sequence(result);
        if (items != null) {
            Tuple tuple = new Tuple(items.stream().map(Values::frozen).toArray());
            return result instanceof Tuple ? tuple : tuple.toList();
        }
        return result instanceof Set ? Collections.unmodifiableSet((Set<?>) result) : result;
    }
}
