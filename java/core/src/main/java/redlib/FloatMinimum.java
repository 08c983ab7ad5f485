package redlib;

/** The least of some {@code Float} values; NaN wins, and -0.0 is below 0.0. */
public final class FloatMinimum extends NumericOperator<Float> {
    /** Makes the reduction. */
    public FloatMinimum() {
        super(Operation.MINIMUM, Kind.FLOAT);
    }
}
