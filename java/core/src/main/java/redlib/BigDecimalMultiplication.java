package redlib;

import java.math.BigDecimal;

/** The exact product of {@code BigDecimal} values. */
public final class BigDecimalMultiplication extends NumericOperator<BigDecimal> {
    /** Makes the reduction. */
    public BigDecimalMultiplication() {
        super(Operation.MULTIPLICATION, Kind.BIG_DECIMAL);
    }
}
