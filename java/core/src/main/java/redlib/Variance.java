package redlib;

/** The exact variance of any numbers, rounded once. */
public final class Variance extends Spread {
    /** Takes the values as a whole population. */
    public Variance() {
        this(0);
    }

    /** Divides by the count less {@code ddof}, which is 1 for a sample. The result is NaN unless that is positive. */
    public Variance(int ddof) {
        super(ddof, false);
    }
}
