package redlib;

/** The greatest of some {@code Short} values. */
public final class ShortMaximum extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortMaximum() {
        super(Operation.MAXIMUM, Kind.SHORT);
    }
}
