package redlib;

/** The bitwise OR of {@code Short} values. */
public final class ShortBitwiseOR extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortBitwiseOR() {
        super(Operation.OR, Kind.SHORT);
    }
}
