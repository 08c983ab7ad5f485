package redlib;

/** The exact sum of any numbers: a Double if any was a float, a BigDecimal if any was one, else an integer. */
public final class Sum extends NumericOperator<Number> {
    /** Makes the reduction. */
    public Sum() {
        super(Operation.SUM, Kind.ANY);
    }
}
