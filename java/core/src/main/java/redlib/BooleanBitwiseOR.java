package redlib;

/** True if any value is. */
public final class BooleanBitwiseOR extends NumericOperator<Boolean> {
    /** Makes the reduction. */
    public BooleanBitwiseOR() {
        super(Operation.OR, Kind.BOOLEAN);
    }
}
