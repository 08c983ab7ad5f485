package redlib;

/**
 * The greatest of any ordered values: numbers by exact value, strings by code point, tuples item by item.
 *
 * @param <T> the values
 */
public final class Maximum<T> extends NumericOperator<T> {
    /** Makes the reduction. */
    public Maximum() {
        super(Operation.MAXIMUM, Kind.ANY);
    }
}
