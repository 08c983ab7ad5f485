package redlib;

/** The least of some {@code Short} values. */
public final class ShortMinimum extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortMinimum() {
        super(Operation.MINIMUM, Kind.SHORT);
    }
}
