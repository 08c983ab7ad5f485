package redlib;

/**
 * A built-in whose result is the same kind of thing as its values, and so is also a {@link Reduction}.
 *
 * @param <T> the values and the result
 * @param <S> the running state
 */
public abstract class Operator<T, S> extends BuiltIn<T, S, T> implements Reduction<T> {
    Operator(int traits) {
        super(traits);
    }

    @Override
    public final T reduce(T first, T second) {
        return reduceTwo(first, second);
    }
}
