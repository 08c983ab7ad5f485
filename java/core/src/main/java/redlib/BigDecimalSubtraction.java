package redlib;

import java.math.BigDecimal;

/** The first of some {@code BigDecimal} values minus all the rest. */
public final class BigDecimalSubtraction extends NumericOperator<BigDecimal> {
    /** Makes the reduction. */
    public BigDecimalSubtraction() {
        super(Operation.SUBTRACTION, Kind.BIG_DECIMAL);
    }
}
