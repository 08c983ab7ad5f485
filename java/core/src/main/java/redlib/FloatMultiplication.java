package redlib;

/** The product of {@code Float} values, which never overflows on the way. */
public final class FloatMultiplication extends NumericOperator<Float> {
    /** Makes the reduction. */
    public FloatMultiplication() {
        super(Operation.MULTIPLICATION, Kind.FLOAT);
    }
}
