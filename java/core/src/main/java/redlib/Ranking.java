package redlib;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * What {@link Largest} and {@link Smallest} share: the best {@code k} values so far.
 *
 * @param <T> the values
 */
public abstract class Ranking<T> extends BuiltIn<T, Ranking.State, List<T>> {
    private final int direction;
    private final int k;
    private final Integer by;

    Ranking(int direction, int k, Integer by) {
        super(Traits.OTHER_RESULT | Traits.CHECKS_STATE);
        if (k < 1) {
            throw new IllegalArgumentException("k must be 1 or more, not " + k);
        }
        this.direction = direction;
        this.k = k;
        this.by = by;
    }

    /** The values kept, best first. */
    public static final class State {
        // Unlike a heap, a tree makes all its comparisons before it changes, so one that fails does no harm.
        private final TreeMap<Object, List<Object>> ties;
        private int size;

        private State(Ranking<?> owner) {
            ties = new TreeMap<>(owner::bestFirst);
        }
    }

    @Override
    public final State start() {
        return new State(this);
    }

    /** Returns the tuple position that is compared first, or null if values are compared whole. */
    public final Integer by() {
        return by;
    }

    /** Returns the worst value kept, which a new one has to beat, or null while there is room for any. */
    public final Object toBeat(State state) {
        return state.size < k ? null : state.ties.lastKey();
    }

    private int bestFirst(Object value, Object kept) {
        int order = by == null ? 0 : Order.compare(rankedItem(value), rankedItem(kept));
        order = order == 0 ? Order.compare(value, kept) : order;
        if (order == Order.NONE) {
            throw new WrongValueException(this, "values that are ordered against " + Values.quote(kept), value);
        }
        return -direction * order;
    }

    private Object rankedItem(Object value) {
        List<?> items = Values.sequence(value);
        if (items == null || by >= items.size() || by < -items.size()) {
            throw new WrongValueException(this, "a tuple that has position " + by, value);
        }
        return items.get(by < 0 ? by + items.size() : by);
    }

    private boolean belongs(State state, Object value) {
        return state.size < k || bestFirst(value, state.ties.lastKey()) < 0;
    }

    @Override
    final void check(State state, Object value) {
        if (!Order.isOrdered(by == null ? value : rankedItem(value))) {
            throw new WrongValueException(this, "an ordered value", value);
        }
        if (state != null && belongs(state, value)) {
            // The search makes the comparisons that adding will.
            state.ties.get(value);
        }
    }

    @Override
    final State addChecked(State state, Object value) {
        if (belongs(state, value)) {
            Object own = Copies.of(value);
            state.ties.computeIfAbsent(own, absent -> new ArrayList<>(1)).add(own);
            if (state.size < k) {
                state.size++;
            } else {
                dropWorst(state);
            }
        }
        return state;
    }

    private static void dropWorst(State state) {
        List<Object> worst = state.ties.lastEntry().getValue();
        worst.remove(worst.size() - 1);
        if (worst.isEmpty()) {
            state.ties.pollLastEntry();
        }
    }

    @Override
    public final State merge(State first, State second) {
        for (List<Object> tie : second.ties.values()) {
            for (Object value : tie) {
                addChecked(first, value);
            }
        }
        return first;
    }

    @Override
    @SuppressWarnings("unchecked")
    public final List<T> finish(State state) {
        List<T> best = new ArrayList<>(state.size);
        for (List<Object> tie : state.ties.values()) {
            for (Object value : tie) {
                best.add((T) Copies.of(value));
            }
        }
        return best;
    }

    @Override
    public final Object save(State state) {
        return finish(state);
    }

    @Override
    public final State load(Object saved) {
        State state = start();
        for (Object value : Forms.list(saved, 0, k)) {
            check(null, value);
            addChecked(state, value);
        }
        return state;
    }

    @Override
    final List<?> arguments() {
        return by == null ? List.of(k) : List.of(k, new Spec.Named("by", by));
    }
}
