package redlib;

import java.math.BigDecimal;

/** The exact mean of {@code BigDecimal} values, rounded half-even to 34 digits. */
public final class BigDecimalAverage extends Numeric<BigDecimal> {
    /** Makes the reduction. */
    public BigDecimalAverage() {
        super(Operation.AVERAGE, Kind.BIG_DECIMAL);
    }
}
