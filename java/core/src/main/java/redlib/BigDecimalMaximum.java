package redlib;

import java.math.BigDecimal;

/** The greatest of some {@code BigDecimal} values. */
public final class BigDecimalMaximum extends NumericOperator<BigDecimal> {
    /** Makes the reduction. */
    public BigDecimalMaximum() {
        super(Operation.MAXIMUM, Kind.BIG_DECIMAL);
    }
}
