package redlib;

import java.math.BigInteger;

/** The exact sum of {@code BigInteger} values. */
public final class BigIntegerSum extends NumericOperator<BigInteger> {
    /** Makes the reduction. */
    public BigIntegerSum() {
        super(Operation.SUM, Kind.BIG_INTEGER);
    }
}
