package redlib;

/** The exact product of {@code Integer} values; it throws if the final result does not fit. */
public final class IntegerMultiplication extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerMultiplication() {
        super(Operation.MULTIPLICATION, Kind.INTEGER);
    }
}
