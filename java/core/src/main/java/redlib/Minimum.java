package redlib;

/**
 * The least of any ordered values: numbers by exact value, strings by code point, tuples item by item.
 *
 * @param <T> the values
 */
public final class Minimum<T> extends NumericOperator<T> {
    /** Makes the reduction. */
    public Minimum() {
        super(Operation.MINIMUM, Kind.ANY);
    }
}
