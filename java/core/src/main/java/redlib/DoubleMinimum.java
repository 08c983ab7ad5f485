package redlib;

/** The least of some {@code Double} values; NaN wins, and -0.0 is below 0.0. */
public final class DoubleMinimum extends NumericOperator<Double> {
    /** Makes the reduction. */
    public DoubleMinimum() {
        super(Operation.MINIMUM, Kind.DOUBLE);
    }
}
