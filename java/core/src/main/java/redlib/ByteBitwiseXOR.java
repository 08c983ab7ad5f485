package redlib;

/** The bitwise XOR of {@code Byte} values. */
public final class ByteBitwiseXOR extends NumericOperator<Byte> {
    /** Makes the reduction. */
    public ByteBitwiseXOR() {
        super(Operation.XOR, Kind.BYTE);
    }
}
