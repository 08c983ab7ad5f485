package redlib;

/** The first of some {@code Double} values minus all the rest, rounded once. */
public final class DoubleSubtraction extends NumericOperator<Double> {
    /** Makes the reduction. */
    public DoubleSubtraction() {
        super(Operation.SUBTRACTION, Kind.DOUBLE);
    }
}
