package redlib;

/** The exact mean of {@code Double} values, rounded once. */
public final class DoubleAverage extends Numeric<Double> {
    /** Makes the reduction. */
    public DoubleAverage() {
        super(Operation.AVERAGE, Kind.DOUBLE);
    }
}
