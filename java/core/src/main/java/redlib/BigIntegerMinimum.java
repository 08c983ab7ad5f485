package redlib;

import java.math.BigInteger;

/** The least of some {@code BigInteger} values. */
public final class BigIntegerMinimum extends NumericOperator<BigInteger> {
    /** Makes the reduction. */
    public BigIntegerMinimum() {
        super(Operation.MINIMUM, Kind.BIG_INTEGER);
    }
}
