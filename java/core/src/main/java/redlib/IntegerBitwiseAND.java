package redlib;

/** The bitwise AND of {@code Integer} values. */
public final class IntegerBitwiseAND extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerBitwiseAND() {
        super(Operation.AND, Kind.INTEGER);
    }
}
