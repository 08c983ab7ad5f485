package redlib;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Copies values, so that neither the caller nor a reduction can change the other's. */
final class Copies {
    private Copies() {}

    /**
     * Returns a deep copy of the containers, of the same classes where those let themselves be made. An object of the
     * user's is copied only if it has a public {@code clone()}, since its identity may matter.
     */
    @SuppressWarnings("unchecked")
    static <T> T of(T value) {
        // Temporal and Bytes are here so that no plain value loads Tallies, whose lambdas take milliseconds to link.
        if (value instanceof String || Values.isNumber(value) || value == null || value instanceof Temporal
                || value instanceof Bytes) {
            return value;
        }
        return (T) copyContainer(value);
    }

    /** Does what {@link #of} does, and also copies the value itself by its fields. See {@link Reduction#copy}. */
    @SuppressWarnings("unchecked")
    static <T> T forChanging(T value) {
        T copy = of(value);
        UserClass type = copy != value || value instanceof Tuple || value instanceof Bytes ? null : UserClass.of(value);
        return type == null ? copy : (T) type.copy(value);
    }

    /** Tells whether two values are equal, or would be if their class compared what it holds. */
    static boolean alike(Object a, Object b) {
        UserClass type = a instanceof Collection || a instanceof Map ? null : UserClass.of(a);
        return equal(a, b) || type != null && type == UserClass.of(b)
                && Arrays.equals(type.read(a), type.read(b), (ours, theirs) -> equal(ours, theirs) ? 0 : 1);
    }

    private static boolean equal(Object a, Object b) {
        return Objects.deepEquals(a, b) || Tallies.includes(a) && a.toString().equals(String.valueOf(b));
    }

    private static Object copyContainer(Object value) {
        if (value instanceof Tuple) {
            return copyTuple((Tuple) value);
        }
        if (value instanceof Collection) {
            Collection<Object> copy = emptyLike((Collection<?>) value);
            for (Object item : (Collection<?>) value) {
                copy.add(value instanceof Set ? Keys.copy(item) : of(item));
            }
            return copy;
        }
        if (value instanceof Map) {
            Map<Object, Object> copy = emptyLike((Map<?, ?>) value);
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                copy.put(Keys.copy(entry.getKey()), of(entry.getValue()));
            }
            return copy;
        }
        if (value.getClass().isArray()) {
            return copyArray(value);
        }
        Object clone = Tallies.includes(value) ? Tallies.copy(value) : cloned(value);
        return clone == null ? value : clone;
    }

    private static Tuple copyTuple(Tuple tuple) {
        Object[] items = null;
        for (int i = 0; i < tuple.size(); i++) {
            Object copy = of(tuple.get(i));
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
            ((Object[]) copy)[i] = of(((Object[]) copy)[i]);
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
