package redlib;

/** True if an odd number of the values are. */
public final class BooleanXOR extends NumericOperator<Boolean> {
    /** Makes the reduction. */
    public BooleanXOR() {
        super(Operation.XOR, Kind.BOOLEAN);
    }
}
