package redlib;

/** The greatest of some {@code Long} values. */
public final class LongMaximum extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongMaximum() {
        super(Operation.MAXIMUM, Kind.LONG);
    }
}
