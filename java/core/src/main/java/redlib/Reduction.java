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
     * caller's objects. The default copies collections, maps, arrays and whatever has a public {@code clone()}. It
     * copies any other value of yours field by field, but shares the objects of yours and the collection wrappers that
     * it holds: override this if {@code reduce} changes those, or to return the value itself if it changes nothing.
     */
    default T copy(T value) {
        return Copies.forChanging(value);
    }

    @Override
    default Aggregation<T, ?, T> aggregation() {
        return new Combine<>(this);
    }
}
