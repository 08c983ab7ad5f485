package redlib;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Tells kinds of value apart, and copies values. */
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

    /** Returns a deep copy, of the same class where that class lets itself be made. See {@link Reduction#copy}. */
    @SuppressWarnings("unchecked")
    static <T> T copy(T value) {
        if (value instanceof String || value instanceof Number || value == null) {
            return value;
        }
        return (T) copyContainer(value);
    }

    private static Object copyContainer(Object value) {
        if (value instanceof Tuple) {
            return copyTuple((Tuple) value);
        }
        if (value instanceof Collection) {
            Collection<Object> copy = emptyLike((Collection<?>) value);
            for (Object item : (Collection<?>) value) {
                copy.add(copy(item));
            }
            return copy;
        }
        if (value instanceof Map) {
            Map<Object, Object> copy = emptyLike((Map<?, ?>) value);
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                copy.put(copy(entry.getKey()), copy(entry.getValue()));
            }
            return copy;
        }
        if (value.getClass().isArray()) {
            return copyArray(value);
        }
        if (value instanceof StringBuilder) {
            return new StringBuilder((StringBuilder) value);
        }
        Object clone = cloned(value);
        return clone == null ? value : clone;
    }

    private static Tuple copyTuple(Tuple tuple) {
        Object[] items = null;
        for (int i = 0; i < tuple.size(); i++) {
            Object copy = copy(tuple.get(i));
            if (copy != tuple.get(i)) {
                items = items == null ? tuple.toList().toArray() : items;
                items[i] = copy;
            }
        }
        return items == null ? tuple : new Tuple(items);
    }

    private static Object copyArray(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        for (int i = 0; copy instanceof Object[] && i < length; i++) {
            ((Object[]) copy)[i] = copy(((Object[]) copy)[i]);
        }
        return copy;
    }

    @SuppressWarnings("unchecked")
    private static Collection<Object> emptyLike(Collection<?> items) {
        Collection<Object> empty = (Collection<Object>) cloned(items);
        if (empty == null && items instanceof SortedSet) {
            return new TreeSet<>(((SortedSet<Object>) items).comparator());
        }
        if (empty == null && items instanceof PriorityQueue) {
            return new PriorityQueue<>(((PriorityQueue<Object>) items).comparator());
        }
        empty = empty != null ? empty : (Collection<Object>) constructed(items);
        if (empty == null) {
            return !(items instanceof Set) ? new ArrayList<>()
                    : items instanceof KeySet ? new KeySet() : new LinkedHashSet<>();
        }
        empty.clear();
        return empty;
    }

    @SuppressWarnings("unchecked")
    private static Map<Object, Object> emptyLike(Map<?, ?> map) {
        Map<Object, Object> empty = (Map<Object, Object>) cloned(map);
        if (empty == null && map instanceof SortedMap) {
            return new TreeMap<>(((SortedMap<Object, ?>) map).comparator());
        }
        empty = empty != null ? empty : (Map<Object, Object>) constructed(map);
        if (empty == null) {
            return map instanceof KeyMap ? new KeyMap() : new LinkedHashMap<>();
        }
        empty.clear();
        return empty;
    }

    /** Returns what the value's public {@code clone()} does, or null if it has none. */
    private static Object cloned(Object value) {
        try {
            return value instanceof Cloneable ? value.getClass().getMethod("clone").invoke(value) : null;
        } catch (ReflectiveOperationException notPublic) {
            return null;
        }
    }

    /** Returns a new object of the value's class, or null if that has no public constructor for it. */
    private static Object constructed(Object value) {
        try {
            // Testing the class first spares List.of() and its like an exception each.
            boolean open = Modifier.isPublic(value.getClass().getModifiers());
            return open ? value.getClass().getConstructor().newInstance() : null;
        } catch (ReflectiveOperationException notPublic) {
            return null;
        }
    }
}
