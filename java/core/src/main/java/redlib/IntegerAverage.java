package redlib;

/** The exact mean of {@code Integer} values, truncated toward zero. */
public final class IntegerAverage extends Numeric<Integer> {
    /** Makes the reduction. */
    public IntegerAverage() {
        super(Operation.AVERAGE, Kind.INTEGER);
    }
}
