package redlib;

/** The bitwise AND of {@code Long} values. */
public final class LongBitwiseAND extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongBitwiseAND() {
        super(Operation.AND, Kind.LONG);
    }
}
