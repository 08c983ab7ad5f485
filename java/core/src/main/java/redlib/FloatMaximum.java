package redlib;

/** The greatest of some {@code Float} values; NaN wins, and 0.0 is above -0.0. */
public final class FloatMaximum extends NumericOperator<Float> {
    /** Makes the reduction. */
    public FloatMaximum() {
        super(Operation.MAXIMUM, Kind.FLOAT);
    }
}
