package redlib;

import java.util.ArrayList;
import java.util.List;

/**
 * What {@link Together} and {@link Each} share: several reductions, and an array with a state for each.
 *
 * @param <V> the values
 * @param <R> the result
 */
public abstract class SideBySide<V, R> extends BuiltIn<V, Object[], R> {
    final List<Aggregation<Object, Object, Object>> members;

    SideBySide(List<Aggregation<Object, Object, Object>> members, int traits) {
        super(traits);
        if (members.isEmpty()) {
            throw new IllegalArgumentException(name() + " needs at least one reduction");
        }
        this.members = members;
    }

    static List<Aggregation<Object, Object, Object>> aggregations(Iterable<? extends Fold<?, ?>> parts) {
        List<Aggregation<Object, Object, Object>> aggregations = new ArrayList<>();
        for (Fold<?, ?> part : parts) {
            aggregations.add(part.aggregation().untyped());
        }
        return List.copyOf(aggregations);
    }

    static int traitsOf(Iterable<? extends Fold<?, ?>> parts) {
        int traits = Traits.NONE;
        for (Fold<?, ?> part : parts) {
            traits |= part.aggregation().traits();
        }
        return traits;
    }

    /** Returns what one member gets of a value. */
    abstract Object share(Object value, int member);

    /** Returns what an error's path calls a member. */
    abstract Object label(int member);

    @Override
    public final Object[] start() {
        Object[] state = new Object[members.size()];
        for (int i = 0; i < state.length; i++) {
            state[i] = members.get(i).start();
        }
        return state;
    }

    @Override
    void check(Object[] state, Object value) {
        for (int i = 0; i < members.size(); i++) {
            try {
                members.get(i).check(state == null ? null : state[i], share(value, i));
            } catch (WrongValueException wrong) {
                throw wrong.under(label(i));
            }
        }
    }

    @Override
    final Object[] addChecked(Object[] state, Object value) {
        for (int i = 0; i < state.length; i++) {
            state[i] = members.get(i).addChecked(state[i], share(value, i));
        }
        return state;
    }

    @Override
    public final Object[] merge(Object[] first, Object[] second) {
        for (int i = 0; i < first.length; i++) {
            first[i] = members.get(i).merge(first[i], second[i]);
        }
        return first;
    }

    @Override
    public final Object save(Object[] state) {
        List<Object> saved = new ArrayList<>(state.length);
        for (int i = 0; i < state.length; i++) {
            saved.add(members.get(i).save(state[i]));
        }
        return saved;
    }

    @Override
    public final Object[] load(Object saved) {
        Object[] state = Forms.list(saved, members.size(), members.size()).toArray();
        for (int i = 0; i < state.length; i++) {
            state[i] = members.get(i).load(state[i]);
        }
        return state;
    }
}
