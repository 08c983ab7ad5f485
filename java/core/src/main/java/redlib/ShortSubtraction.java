package redlib;

/** The first of some {@code Short} values minus all the rest; it throws if the final result does not fit. */
public final class ShortSubtraction extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortSubtraction() {
        super(Operation.SUBTRACTION, Kind.SHORT);
    }
}
