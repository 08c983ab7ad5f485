package redlib;

import java.math.BigInteger;

/** The exact product of {@code BigInteger} values. */
public final class BigIntegerMultiplication extends NumericOperator<BigInteger> {
    /** Makes the reduction. */
    public BigIntegerMultiplication() {
        super(Operation.MULTIPLICATION, Kind.BIG_INTEGER);
    }
}
