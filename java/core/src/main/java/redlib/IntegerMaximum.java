package redlib;

/** The greatest of some {@code Integer} values. */
public final class IntegerMaximum extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerMaximum() {
        super(Operation.MAXIMUM, Kind.INTEGER);
    }
}
