package redlib;

/** The exact product of {@code Long} values; it throws if the final result does not fit. */
public final class LongMultiplication extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongMultiplication() {
        super(Operation.MULTIPLICATION, Kind.LONG);
    }
}
