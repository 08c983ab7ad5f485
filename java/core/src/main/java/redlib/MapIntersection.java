package redlib;

import java.util.Map;

/**
 * The keys found in every map, with their values reduced. The state is null until there is a map.
 *
 * @param <K> the keys
 * @param <V> the values under a key
 * @param <R> the result for a key
 */
public final class MapIntersection<K, V, R> extends MapOperator<K, V, R> {
    /** Reduces the values under each key with {@code inner}. */
    public MapIntersection(Fold<? super V, R> inner) {
        super(inner.aggregation());
    }

    @Override
    public Map<Object, Object> start() {
        return null;
    }

    @Override
    void check(Map<Object, Object> state, Object value) {
        if (!(value instanceof Map)) {
            throw new WrongValueException(this, "a map", value);
        }
        checkEntries(state, (Map<?, ?>) value);
    }

    @Override
    Map<Object, Object> addChecked(Map<Object, Object> state, Object value) {
        Map<Object, Object> shared = shared(state, (Map<?, ?>) value);
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            if (state == null || shared.containsKey(entry.getKey())) {
                addEntry(shared, entry.getKey(), entry.getValue(), true);
            }
        }
        return shared;
    }

    @Override
    public Map<Object, Object> merge(Map<Object, Object> first, Map<Object, Object> second) {
        if (second == null) {
            return first;
        }
        Map<Object, Object> shared = shared(first, second);
        for (Map.Entry<Object, Object> entry : second.entrySet()) {
            if (first == null || shared.containsKey(entry.getKey())) {
                mergeEntry(shared, entry.getKey(), entry.getValue());
            }
        }
        return shared;
    }

    /** Returns the state's entries for the keys that the other map has too. */
    private static Map<Object, Object> shared(Map<Object, Object> state, Map<?, ?> other) {
        Map<Object, Object> shared = new KeyMap();
        if (state != null) {
            KeyMap states = (KeyMap) state;
            for (Object key : other.keySet()) {
                int at = states.find(key);
                if (at >= 0) {
                    shared.put(states.keyAt(at), states.valueAt(at));
                }
            }
        }
        return shared;
    }

    @Override
    public Map<Object, Object> load(Object saved) {
        return saved == null ? null : loadEntries(saved);
    }
}
