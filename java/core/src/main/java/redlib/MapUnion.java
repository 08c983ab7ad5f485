package redlib;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collector;

/**
 * Every key found in any map, with its values reduced.
 *
 * <pre>{@code
 * var index = new MapUnion<>(new SetUnion<Integer>());
 * index.reduce(Map.of("owl", Set.of(1)), Map.of("owl", Set.of(2)));   // {owl=[1, 2]}
 * index.accumulator().add("fox", Set.of(2));                          // one entry, with no map built
 * }</pre>
 *
 * @param <K> the keys
 * @param <V> the values under a key
 * @param <R> the result for a key
 */
public final class MapUnion<K, V, R> extends MapOperator<K, V, R> {
    /** Reduces the values under each key with {@code inner}. */
    public MapUnion(Fold<? super V, R> inner) {
        super(inner.aggregation());
    }

    /** Returns a collector that groups a stream's elements by key and reduces their values. */
    public <T> Collector<T, ?, Map<K, R>> collector(
            Function<? super T, ? extends K> key, Function<? super T, ? extends V> value) {
        return Collector.of(
                this::accumulator,
                (accumulator, element) -> accumulator.add(key.apply(element), value.apply(element)),
                Accumulator::merge,
                (Accumulator<Map<? extends K, ? extends V>, Map<K, R>> accumulator) -> accumulator.result());
    }

    @Override
    public Map<Object, Object> start() {
        return new KeyMap();
    }

    @Override
    void check(Map<Object, Object> state, Object value) {
        if (value instanceof Tuple) {
            Object rest = afterKey((Tuple) value);
            checkEntry(state, ((Tuple) value).get(0), rest);
        } else if (value instanceof Map) {
            checkEntries(state, (Map<?, ?>) value);
        } else {
            throw notAnEntry(value);
        }
    }

    private Object afterKey(Tuple entry) {
        if (entry.size() == 2) {
            return entry.get(1);
        }
        if (entry.size() < 2 || !MapUnion.class.isInstance(inner)) {
            throw notAnEntry(entry);
        }
        return entry.from(1);
    }

    private WrongValueException notAnEntry(Object value) {
        return new WrongValueException(this, "a map, or a tuple of a key for each MapUnion and then the value", value);
    }

    @Override
    Map<Object, Object> addChecked(Map<Object, Object> state, Object value) {
        if (value instanceof Tuple) {
            addEntry(state, ((Tuple) value).get(0), afterKey((Tuple) value), true);
            return state;
        }
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            addEntry(state, entry.getKey(), entry.getValue(), true);
        }
        return state;
    }

    // The usual cases are kept small enough for the JIT to inline.
    @Override
    Map<Object, Object> addPair(Map<Object, Object> state, Object key, double value) {
        Object held = ((KeyMap) state).get(key);
        if (held == null || !inner.tryAdd(held, value)) {
            addEntry(state, key, value, false);
        }
        return state;
    }

    @Override
    Map<Object, Object> addPair(Map<Object, Object> state, Object key, Object value) {
        Object held = value instanceof Number ? ((KeyMap) state).get(key) : null;
        if (held == null || !tryAddBoxed(held, value)) {
            addEntry(state, key, value, false);
        }
        return state;
    }

    private boolean tryAddBoxed(Object held, Object value) {
        if (value instanceof Double) {
            return inner.tryAdd(held, (double) value);
        }
        return (value instanceof Integer || value instanceof Long) && inner.tryAdd(held, ((Number) value).longValue());
    }

    @Override
    Map<Object, Object> addItems(Map<Object, Object> state, Object first, Object second, Object third, Object[] more) {
        Object held = more.length == 0 && MapUnion.class.isInstance(inner) ? state.get(first) : null;
        if (held == null) {
            return super.addItems(state, first, second, third, more);
        }
        try {
            inner.addPair(held, second, third);
        } catch (WrongValueException wrong) {
            throw wrong.under(first);
        }
        return state;
    }

    @Override
    public Map<Object, Object> merge(Map<Object, Object> first, Map<Object, Object> second) {
        for (Map.Entry<Object, Object> entry : second.entrySet()) {
            mergeEntry(first, entry.getKey(), entry.getValue());
        }
        return first;
    }

    @Override
    public Map<Object, Object> load(Object saved) {
        return loadEntries(saved);
    }
}
