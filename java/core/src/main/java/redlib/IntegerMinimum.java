package redlib;

/** The least of some {@code Integer} values. */
public final class IntegerMinimum extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerMinimum() {
        super(Operation.MINIMUM, Kind.INTEGER);
    }
}
