package redlib;

/** The bitwise OR of {@code Byte} values. */
public final class ByteBitwiseOR extends NumericOperator<Byte> {
    /** Makes the reduction. */
    public ByteBitwiseOR() {
        super(Operation.OR, Kind.BYTE);
    }
}
