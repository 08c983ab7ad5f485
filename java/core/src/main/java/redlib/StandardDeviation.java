package redlib;

/** The exact square root of the {@link Variance}, rounded once. */
public final class StandardDeviation extends Spread {
    /** Takes the values as a whole population. */
    public StandardDeviation() {
        this(0);
    }

    /** Divides by the count less {@code ddof}, which is 1 for a sample. The result is NaN unless that is positive. */
    public StandardDeviation(int ddof) {
        super(ddof, true);
    }
}
