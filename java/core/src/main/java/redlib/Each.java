package redlib;

import java.util.Arrays;
import java.util.List;

/**
 * Reduces tuples by position, with a reduction for each.
 *
 * <pre>{@code
 * new Each(new LongSum(), new Maximum<>()).reduce(Tuple.of(1, "a"), Tuple.of(2, "b"));   // (3, b)
 * }</pre>
 */
public final class Each extends SideBySide<Tuple, Tuple> {
    /** Takes a reduction for each position. */
    public Each(Fold<?, ?>... parts) {
        super(aggregations(Arrays.asList(parts)), traitsOf(Arrays.asList(parts)));
    }

    /** Returns the reduction for each position. */
    public List<Aggregation<Object, Object, Object>> parts() {
        return members;
    }

    /** Returns the result for two tuples, with the limit that {@link MapUnion#reduce} has. */
    public Tuple reduce(Tuple first, Tuple second) {
        return reduceTwo(first, second);
    }

    @Override
    void check(Object[] state, Object value) {
        List<?> items = Values.sequence(value);
        if (items == null || items.size() != members.size()) {
            throw new WrongValueException(this, "a tuple of " + members.size() + " items", value);
        }
        super.check(state, value);
    }

    @Override
    Object share(Object value, int member) {
        return value instanceof Tuple ? ((Tuple) value).get(member) : ((List<?>) value).get(member);
    }

    @Override
    Object label(int member) {
        return member;
    }

    @Override
    public Tuple finish(Object[] state) {
        Object[] results = new Object[state.length];
        for (int i = 0; i < state.length; i++) {
            results[i] = members.get(i).finishNested(state[i]);
        }
        return new Tuple(results);
    }

    @Override
    List<?> arguments() {
        return members;
    }
}
