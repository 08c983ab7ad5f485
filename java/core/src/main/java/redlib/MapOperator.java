package redlib;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@link MapUnion} and {@link MapIntersection} share. The state maps each key to a state of the inner reduction,
 * and its keys group as {@link Keys} says.
 *
 * @param <K> the keys
 * @param <V> the values under a key
 * @param <R> the result for a key
 */
public abstract class MapOperator<K, V, R>
        extends BuiltIn<Map<? extends K, ? extends V>, Map<Object, Object>, Map<K, R>> {
    final Aggregation<Object, Object, Object> inner;

    MapOperator(Aggregation<?, ?, ?> inner) {
        super(inner.traits());
        this.inner = inner.untyped();
    }

    /** Returns the reduction for the values under each key. */
    @SuppressWarnings("unchecked")
    public final Aggregation<V, Object, R> inner() {
        return (Aggregation<V, Object, R>) inner;
    }

    /**
     * Returns the result for two maps, and changes neither.
     *
     * @throws UnsupportedOperationException if a mean, a count or the like is nested here: chaining would be wrong
     */
    public final Map<K, R> reduce(Map<? extends K, ? extends V> first, Map<? extends K, ? extends V> second) {
        return reduceTwo(first, second);
    }

    final void checkEntries(Map<Object, Object> state, Map<?, ?> entries) {
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            checkEntry(state, entry.getKey(), entry.getValue());
        }
    }

    final void checkEntry(Map<Object, Object> state, Object key, Object value) {
        try {
            inner.check(state != null && has(Traits.CHECKS_STATE) ? state.get(key) : null, value);
        } catch (WrongValueException wrong) {
            throw wrong.under(key);
        }
    }

    /** Adds a value under a key. The key is inserted last, so that a rejected value leaves no trace. */
    final void addEntry(Map<Object, Object> state, Object key, Object value, boolean checked) {
        KeyMap states = (KeyMap) state;
        int at = states.find(key);
        Object before = at < 0 ? inner.start() : states.valueAt(at);
        Object after;
        try {
            after = checked ? inner.addChecked(before, value) : inner.add(before, value);
        } catch (WrongValueException wrong) {
            throw wrong.under(key);
        }
        if (at < 0) {
            states.insert(key, after);
        } else if (after != before) {
            states.setAt(at, after);
        }
    }

    final void mergeEntry(Map<Object, Object> state, Object key, Object other) {
        KeyMap states = (KeyMap) state;
        int at = states.find(key);
        try {
            if (at < 0) {
                states.insert(key, inner.merge(inner.start(), other));
            } else {
                states.setAt(at, inner.merge(states.valueAt(at), other));
            }
        } catch (WrongValueException wrong) {
            throw wrong.under(key);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public final Map<K, R> finish(Map<Object, Object> state) {
        if (state == null) {
            throw new EmptyException(this);
        }
        KeyMap result = new KeyMap();
        for (Map.Entry<Object, Object> entry : state.entrySet()) {
            result.insert(entry.getKey(), inner.finishNested(entry.getValue()));
        }
        return (Map<K, R>) result;
    }

    @Override
    public final Object save(Map<Object, Object> state) {
        if (state == null) {
            return null;
        }
        Map<Object, Object> saved = new LinkedHashMap<>((int) (state.size() / 0.75) + 1);
        for (Map.Entry<Object, Object> entry : state.entrySet()) {
            saved.put(entry.getKey(), inner.save(entry.getValue()));
        }
        return saved;
    }

    final Map<Object, Object> loadEntries(Object saved) {
        KeyMap state = new KeyMap();
        if (saved instanceof CborReader.Entries) {
            loadInto(state, ((CborReader.Entries) saved).displaced);
        }
        loadInto(state, Forms.map(saved).entrySet());
        return state;
    }

    private void loadInto(KeyMap state, Iterable<? extends Map.Entry<?, ?>> entries) {
        for (Map.Entry<?, ?> entry : entries) {
            Object loaded = inner.load(entry.getValue());
            if (state.containsKey(entry.getKey())) {
                mergeEntry(state, entry.getKey(), loaded);
            } else {
                state.insert(entry.getKey(), loaded);
            }
        }
    }

    @Override
    final List<?> arguments() {
        return List.of(inner);
    }
}
