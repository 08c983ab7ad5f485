package redlib;

/** The greatest of some {@code Double} values; NaN wins, and 0.0 is above -0.0. */
public final class DoubleMaximum extends NumericOperator<Double> {
    /** Makes the reduction. */
    public DoubleMaximum() {
        super(Operation.MAXIMUM, Kind.DOUBLE);
    }
}
