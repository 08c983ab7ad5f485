package redlib;

/** The exact mean of {@code Float} values, rounded once. */
public final class FloatAverage extends Numeric<Float> {
    /** Makes the reduction. */
    public FloatAverage() {
        super(Operation.AVERAGE, Kind.FLOAT);
    }
}
