package redlib;

/** The first of some {@code Float} values minus all the rest, rounded once. */
public final class FloatSubtraction extends NumericOperator<Float> {
    /** Makes the reduction. */
    public FloatSubtraction() {
        super(Operation.SUBTRACTION, Kind.FLOAT);
    }
}
