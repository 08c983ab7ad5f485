package redlib;

/**
 * An associative way to make one value of two. Any implementation, a lambda included, nests inside the built-ins.
 *
 * <pre>{@code
 * Reduction<BigInteger> gcd = BigInteger::gcd;
 * var byKey = new MapUnion<>(gcd);
 * }</pre>
 *
 * @param <T> the values and the result
 */
@FunctionalInterface
public interface Reduction<T> extends Fold<T, T> {
    /** Returns the result for two values. Yours may change and return {@code first}; the built-ins never do. */
    T reduce(T first, T second);

    /**
     * Returns a copy that shares nothing changeable with the value, which is what keeps {@link #reduce} away from the
     * caller's objects. The default copies collections, maps, arrays, string builders and whatever has a public
     * {@code clone()}, and takes anything else to be immutable: override it if {@code reduce} changes such an object.
     */
    default T copy(T value) {
        return Values.copy(value);
    }

    @Override
    default Aggregation<T, ?, T> aggregation() {
        return new Combine<>(this);
    }
}
