package redlib;

/** True if any value is. */
public final class BooleanOR extends NumericOperator<Boolean> {
    /** Makes the reduction. */
    public BooleanOR() {
        super(Operation.OR, Kind.BOOLEAN);
    }
}
