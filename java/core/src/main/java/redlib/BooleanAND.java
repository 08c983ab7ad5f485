package redlib;

/** True if all the values are. */
public final class BooleanAND extends NumericOperator<Boolean> {
    /** Makes the reduction. */
    public BooleanAND() {
        super(Operation.AND, Kind.BOOLEAN);
    }
}
