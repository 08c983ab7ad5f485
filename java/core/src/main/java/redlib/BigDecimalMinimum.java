package redlib;

import java.math.BigDecimal;

/** The least of some {@code BigDecimal} values. */
public final class BigDecimalMinimum extends NumericOperator<BigDecimal> {
    /** Makes the reduction. */
    public BigDecimalMinimum() {
        super(Operation.MINIMUM, Kind.BIG_DECIMAL);
    }
}
