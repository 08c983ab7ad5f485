package redlib;

/** The product of {@code Double} values, which never overflows on the way. */
public final class DoubleMultiplication extends NumericOperator<Double> {
    /** Makes the reduction. */
    public DoubleMultiplication() {
        super(Operation.MULTIPLICATION, Kind.DOUBLE);
    }
}
