package redlib;

/** The exact mean of any numbers, rounded once: a BigDecimal of 34 digits if any was one, else a Double. */
public final class Average extends Numeric<Number> {
    /** Makes the reduction. */
    public Average() {
        super(Operation.AVERAGE, Kind.ANY);
    }
}
