package redlib;

import java.math.BigDecimal;

/** The exact sum of {@code BigDecimal} values. */
public final class BigDecimalSum extends NumericOperator<BigDecimal> {
    /** Makes the reduction. */
    public BigDecimalSum() {
        super(Operation.SUM, Kind.BIG_DECIMAL);
    }
}
