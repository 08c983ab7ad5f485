package redlib;

import java.math.BigInteger;

/** The greatest of some {@code BigInteger} values. */
public final class BigIntegerMaximum extends NumericOperator<BigInteger> {
    /** Makes the reduction. */
    public BigIntegerMaximum() {
        super(Operation.MAXIMUM, Kind.BIG_INTEGER);
    }
}
