package redlib;

/** The first of some {@code Integer} values minus all the rest; it throws if the final result does not fit. */
public final class IntegerSubtraction extends NumericOperator<Integer> {
    /** Makes the reduction. */
    public IntegerSubtraction() {
        super(Operation.SUBTRACTION, Kind.INTEGER);
    }
}
