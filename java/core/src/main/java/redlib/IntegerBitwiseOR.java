package redlib;

/** The bitwise OR of {@code Integer} values. */
public final class IntegerBitwiseOR extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerBitwiseOR() {
        super(Operation.OR, Kind.INTEGER);
    }
}
