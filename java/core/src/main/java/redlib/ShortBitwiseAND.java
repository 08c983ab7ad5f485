package redlib;

/** The bitwise AND of {@code Short} values. */
public final class ShortBitwiseAND extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortBitwiseAND() {
        super(Operation.AND, Kind.SHORT);
    }
}
