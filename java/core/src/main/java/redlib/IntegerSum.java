package redlib;

/** The exact sum of {@code Integer} values; it throws if the final result does not fit. */
public final class IntegerSum extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerSum() {
        super(Operation.SUM, Kind.INTEGER);
    }
}
