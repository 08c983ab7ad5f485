package redlib;

import java.util.List;

/**
 * The base of the catalogue. Built-ins are immutable, are equal when their specs are, and check the kind of each
 * value at run time, so that a rejected value leaves the state as it was.
 *
 * @param <V> the values
 * @param <S> the running state, which only the reduction itself should read
 * @param <R> the result
 */
public abstract class BuiltIn<V, S, R> extends Aggregation<V, S, R> {
    private final int traits;

    BuiltIn(int traits) {
        this.traits = traits;
    }

    /**
     * {@inheritDoc}
     *
     * @throws WrongValueException if the value is of the wrong kind
     */
    @Override
    public S add(S state, V value) {
        check(state, value);
        return addChecked(state, value);
    }

    @Override
    abstract void check(S state, Object value);

    @Override
    abstract S addChecked(S state, Object value);

    @Override
    public abstract Object save(S state);

    @Override
    public abstract S load(Object saved);

    @Override
    public final boolean commutative() {
        return !has(Traits.ORDERED | Traits.UNMARKED);
    }

    @Override
    final int traits() {
        return traits;
    }

    /** Returns the result for two values, for the public {@code reduce} of those built-ins that have one. */
    final R reduceTwo(V first, V second) {
        if (has(Traits.LOSSY)) {
            throw new UnsupportedOperationException(this + " is no binary operator, since its result does not carry"
                    + " what the next step needs. Use reduceAll, accumulator or collector.");
        }
        return finish(add(add(start(), first), second));
    }

    /** Returns the name in the spec. */
    String name() {
        return getClass().getSimpleName();
    }

    /** Returns the arguments in the spec, as objects whose {@code toString} spells them. */
    List<?> arguments() {
        return List.of();
    }

    @Override
    public final String toString() {
        StringBuilder spec = new StringBuilder(name()).append('(');
        String separator = "";
        for (Object argument : arguments()) {
            spec.append(separator).append(argument);
            separator = ", ";
        }
        return spec.append(')').toString();
    }

    @Override
    public final boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && name().equals(((BuiltIn<?, ?, ?>) other).name())
                && arguments().equals(((BuiltIn<?, ?, ?>) other).arguments());
    }

    @Override
    public final int hashCode() {
        return 31 * name().hashCode() + arguments().hashCode();
    }
}
