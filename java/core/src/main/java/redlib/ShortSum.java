package redlib;

/** The exact sum of {@code Short} values; it throws if the final result does not fit. */
public final class ShortSum extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortSum() {
        super(Operation.SUM, Kind.SHORT);
    }
}
