package redlib;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A reduction made from an associative function.
 *
 * <pre>{@code
 * new MapUnion<>(new Combine<>(BigInteger::gcd, true))
 * }</pre>
 *
 * @param <T> the values and the result
 */
public final class Combine<T> extends Aggregation<T, List<T>, T> implements Reduction<T> {
    private final Reduction<T> function;
    private final boolean commutative;

    /** Wraps a function, whose values are kept in order unless it says that it is commutative. */
    public Combine(Reduction<T> function) {
        this(function, function.commutative());
    }

    /** Wraps a function, and says whether the order of its values can be ignored. */
    public Combine(Reduction<T> function, boolean commutative) {
        this.function = Objects.requireNonNull(function);
        this.commutative = commutative;
    }

    /** Returns the function that this wraps. */
    public Reduction<T> function() {
        return function;
    }

    @Override
    public T reduce(T first, T second) {
        return function.reduce(function.copy(first), function.copy(second));
    }

    @Override
    public T copy(T value) {
        return function.copy(value);
    }

    @Override
    public boolean commutative() {
        return commutative;
    }

    /** Returns an empty list, which later holds the one value that all so far reduce to. */
    @Override
    public List<T> start() {
        return new ArrayList<>(1);
    }

    @Override
    public List<T> add(List<T> state, T value) {
        T own = function.copy(value);
        if (state.isEmpty()) {
            state.add(own);
        } else {
            state.set(0, function.reduce(state.get(0), own));
        }
        return state;
    }

    @Override
    public List<T> merge(List<T> first, List<T> second) {
        return second.isEmpty() ? first : add(first, second.get(0));
    }

    @Override
    public T finish(List<T> state) {
        if (state.isEmpty()) {
            throw new EmptyException(this);
        }
        return function.copy(state.get(0));
    }

    @Override
    @SuppressWarnings("unchecked")
    public List<T> load(Object saved) {
        List<T> state = start();
        for (Object value : Forms.list(saved, 0, 1)) {
            state.add((T) Conversions.convert(value, Conversions.valueType(function), this));
        }
        return state;
    }

    @Override
    int traits() {
        return commutative ? Traits.NONE : Traits.UNMARKED;
    }

    @Override
    public String toString() {
        // Object's own text holds an address, which would differ between the JVM that saves and the one that opens.
        Class<?> type = function.getClass();
        String text = function.toString();
        if (!text.startsWith(type.getName() + "@")) {
            return text;
        }
        return type.isSynthetic() || type.isAnonymousClass() ? "Combine(<lambda>)" : type.getSimpleName() + "()";
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Combine)) {
            return false;
        }
        Combine<?> that = (Combine<?>) other;
        return commutative == that.commutative && function.equals(that.function);
    }

    @Override
    public int hashCode() {
        return function.hashCode();
    }
}
