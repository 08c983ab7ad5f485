package redlib;

/** True if an odd number of the values are. */
public final class BooleanBitwiseXOR extends NumericOperator<Boolean> {
    /** Makes the reduction. */
    public BooleanBitwiseXOR() {
        super(Operation.XOR, Kind.BOOLEAN);
    }
}
