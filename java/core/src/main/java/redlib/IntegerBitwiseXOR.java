package redlib;

/** The bitwise XOR of {@code Integer} values. */
public final class IntegerBitwiseXOR extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerBitwiseXOR() {
        super(Operation.XOR, Kind.INTEGER);
    }
}
