package redlib;

/** The exact sum of {@code Float} values, rounded once. */
public final class FloatSum extends NumericOperator<Float> {
    /** Makes the reduction. */
    public FloatSum() {
        super(Operation.SUM, Kind.FLOAT);
    }
}
