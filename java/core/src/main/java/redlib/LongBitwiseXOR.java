package redlib;

/** The bitwise XOR of {@code Long} values. */
public final class LongBitwiseXOR extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongBitwiseXOR() {
        super(Operation.XOR, Kind.LONG);
    }
}
