package redlib;

import java.math.BigInteger;

/** The state of a bit operation: the result for the values that fit a long, and the result for those that do not. */
final class Bits extends Numeric.State {
    private long small;
    private BigInteger big;

    Bits(Numeric.Operation operation) {
        small = operation == Numeric.Operation.AND ? -1 : 0;
    }

    @Override
    void add(Numeric<?> owner, Object value) {
        Numeric.Operation operation = owner.operation();
        if (value instanceof BigInteger) {
            big = big == null ? (BigInteger) value : apply(operation, big, (BigInteger) value);
        } else {
            long bits = Values.number(value).longValue();
            small = operation == Numeric.Operation.AND ? small & bits
                    : operation == Numeric.Operation.OR ? small | bits : small ^ bits;
        }
    }

    private static BigInteger apply(Numeric.Operation operation, BigInteger a, BigInteger b) {
        return operation == Numeric.Operation.AND ? a.and(b) : operation == Numeric.Operation.OR ? a.or(b) : a.xor(b);
    }

    @Override
    void merge(Numeric<?> owner, Numeric.State other) {
        add(owner, other.result(owner));
    }

    @Override
    Object result(Numeric<?> owner) {
        if (owner.kind() == Numeric.Kind.BOOLEAN) {
            return (small & 1) == 1;
        }
        return big == null ? (Number) small : Values.compact(apply(owner.operation(), big, BigInteger.valueOf(small)));
    }

    @Override
    Object save(Numeric<?> owner) {
        return result(owner);
    }

    @Override
    void load(Numeric<?> owner, Object saved) {
        Forms.require(owner.accepts(saved), "a value of the reduction's kind");
        add(owner, saved);
    }
}
