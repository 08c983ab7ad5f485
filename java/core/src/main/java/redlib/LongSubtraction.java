package redlib;

/** The first of some {@code Long} values minus all the rest; it throws if the final result does not fit. */
public final class LongSubtraction extends NumericOperator<Long> {
    /** Makes the reduction. */
    public LongSubtraction() {
        super(Operation.SUBTRACTION, Kind.LONG);
    }
}
