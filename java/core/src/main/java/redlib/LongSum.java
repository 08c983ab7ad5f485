package redlib;

/** The exact sum of {@code Long} values; it throws if the final result does not fit. */
public final class LongSum extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongSum() {
        super(Operation.SUM, Kind.LONG);
    }
}
