package redlib;

import java.math.BigInteger;

/** The exact mean of {@code BigInteger} values, truncated toward zero. */
public final class BigIntegerAverage extends Numeric<BigInteger> {
    /** Makes the reduction. */
    public BigIntegerAverage() {
        super(Operation.AVERAGE, Kind.BIG_INTEGER);
    }
}
