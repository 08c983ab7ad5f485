package redlib;

/** The bitwise OR of {@code Long} values. */
public final class LongBitwiseOR extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongBitwiseOR() {
        super(Operation.OR, Kind.LONG);
    }
}
