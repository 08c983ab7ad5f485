package redlib;

/** The exact mean of {@code Short} values, truncated toward zero. */
public final class ShortAverage extends Numeric<Short> {
    /** Makes the reduction. */
    public ShortAverage() {
        super(Operation.AVERAGE, Kind.SHORT);
    }
}
