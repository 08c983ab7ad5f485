package redlib;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The first map's entries whose keys are found in none of the others.
 *
 * @param <K> the keys
 * @param <V> the values under them
 */
public final class MapDifference<K, V> extends Operator<Map<K, V>, MapDifference.State> {
    /** Makes the reduction. */
    public MapDifference() {
        super(Traits.ORDERED);
    }

    /** The first map, once there is one, and the keys of all the later ones. */
    public static final class State {
        private Map<Object, Object> first;
        private final KeySet later = new KeySet();

        private State() {}
    }

    @Override
    public State start() {
        return new State();
    }

    @Override
    void check(State state, Object value) {
        if (!(value instanceof Map)) {
            throw new WrongValueException(this, "a map", value);
        }
    }

    @Override
    State addChecked(State state, Object value) {
        if (state.first != null) {
            state.later.addAll(((Map<?, ?>) value).keySet());
            return state;
        }
        state.first = new KeyMap();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            state.first.put(entry.getKey(), Copies.of(entry.getValue()));
        }
        return state;
    }

    @Override
    public State merge(State first, State second) {
        if (second.first != null) {
            addChecked(first, second.first).later.addAll(second.later);
        }
        return first;
    }

    @Override
    @SuppressWarnings("unchecked")
    public Map<K, V> finish(State state) {
        if (state.first == null) {
            throw new EmptyException(this);
        }
        Map<Object, Object> result = new KeyMap();
        for (Map.Entry<Object, Object> entry : state.first.entrySet()) {
            if (!state.later.contains(entry.getKey())) {
                result.put(entry.getKey(), Copies.of(entry.getValue()));
            }
        }
        return (Map<K, V>) result;
    }

    @Override
    public Object save(State state) {
        return state.first == null ? null : List.of(state.first, state.later);
    }

    @Override
    public State load(Object saved) {
        State state = start();
        if (saved != null) {
            List<?> form = Forms.list(saved, 2, 2);
            Set<?> later = Forms.as(Set.class, form.get(1));
            addChecked(state, Forms.map(form.get(0))).later.addAll(later);
        }
        return state;
    }
}
