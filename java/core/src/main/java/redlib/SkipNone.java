package redlib;

import java.util.List;

/**
 * Ignores nulls and gives the other values to a reduction. Inside another reduction, its result is null where the
 * inner one has none.
 *
 * @param <V> the values
 * @param <R> the result
 */
public final class SkipNone<V, R> extends BuiltIn<V, Object, R> {
    private final Aggregation<Object, Object, Object> inner;

    /** Gives all but the nulls to {@code inner}. */
    public SkipNone(Fold<? super V, R> inner) {
        super(inner.aggregation().traits());
        this.inner = inner.aggregation().untyped();
    }

    /** Returns the reduction for the values that are not null. Its states are this one's. */
    @SuppressWarnings("unchecked")
    public Aggregation<V, Object, R> inner() {
        return (Aggregation<V, Object, R>) inner;
    }

    /** Returns the result for two values, with the limit that {@link MapUnion#reduce} has. */
    public R reduce(V first, V second) {
        return reduceTwo(first, second);
    }

    @Override
    public Object start() {
        return inner.start();
    }

    @Override
    void check(Object state, Object value) {
        if (value != null) {
            inner.check(state, value);
        }
    }

    @Override
    Object addChecked(Object state, Object value) {
        return value == null ? state : inner.addChecked(state, value);
    }

    @Override
    public boolean tryAdd(Object state, double value) {
        return inner.tryAdd(state, value);
    }

    @Override
    public boolean tryAdd(Object state, long value) {
        return inner.tryAdd(state, value);
    }

    @Override
    public Object merge(Object first, Object second) {
        return inner.merge(first, second);
    }

    @Override
    public R finish(Object state) {
        return inner().finish(state);
    }

    @Override
    R finishNested(Object state) {
        try {
            return finish(state);
        } catch (EmptyException onlyNulls) {
            return null;
        }
    }

    @Override
    public Object save(Object state) {
        return inner.save(state);
    }

    @Override
    public Object load(Object saved) {
        return inner.load(saved);
    }

    @Override
    List<?> arguments() {
        return List.of(inner);
    }
}
