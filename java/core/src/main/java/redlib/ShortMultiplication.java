package redlib;

/** The exact product of {@code Short} values; it throws if the final result does not fit. */
public final class ShortMultiplication extends NumericOperator<Short> {
    /** Makes the reduction. */
    public ShortMultiplication() {
        super(Operation.MULTIPLICATION, Kind.SHORT);
    }
}
