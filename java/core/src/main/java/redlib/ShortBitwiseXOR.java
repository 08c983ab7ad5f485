package redlib;

/** The bitwise XOR of {@code Short} values. */
public final class ShortBitwiseXOR extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortBitwiseXOR() {
        super(Operation.XOR, Kind.SHORT);
    }
}
