package redlib;

import java.math.BigInteger;

/** The first of some {@code BigInteger} values minus all the rest. */
public final class BigIntegerSubtraction extends NumericOperator<BigInteger> {
    /** Makes the reduction. */
    public BigIntegerSubtraction() {
        super(Operation.SUBTRACTION, Kind.BIG_INTEGER);
    }
}
