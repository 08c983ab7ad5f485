package redlib;

/** True if all the values are. */
public final class BooleanBitwiseAND extends NumericOperator<Boolean> {
    /** Makes the reduction. */
    public BooleanBitwiseAND() {
        super(Operation.AND, Kind.BOOLEAN);
    }
}
