package redlib;

/** The least of some {@code Long} values. */
public final class LongMinimum extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongMinimum() {
        super(Operation.MINIMUM, Kind.LONG);
    }
}
