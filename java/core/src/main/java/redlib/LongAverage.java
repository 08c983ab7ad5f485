package redlib;

/** The exact mean of {@code Long} values, truncated toward zero. */
public final class LongAverage extends Numeric<Long> {
    /** Makes the reduction. */
    public LongAverage() {
        super(Operation.AVERAGE, Kind.LONG);
    }
}
