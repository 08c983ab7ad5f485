package redlib;

/** The bitwise AND of {@code Byte} values. */
public final class ByteBitwiseAND extends NumericOperator<Byte> {
    /** Makes the reduction. */
    public ByteBitwiseAND() {
        super(Operation.AND, Kind.BYTE);
    }
}
