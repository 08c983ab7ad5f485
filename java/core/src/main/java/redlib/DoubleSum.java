package redlib;

/** The exact sum of {@code Double} values, rounded once. */
public final class DoubleSum extends NumericOperator<Double> {
    /** Makes the reduction. */
    public DoubleSum() {
        super(Operation.SUM, Kind.DOUBLE);
    }
}
