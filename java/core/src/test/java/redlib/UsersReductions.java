package redlib;

import java.math.BigInteger;

/** Reductions as a user would write them, listed in META-INF/services. */
public final class UsersReductions {
    private UsersReductions() {}

    /** Declares a type that is not a plain value's. */
    public static final class Gcd implements Reduction<BigInteger> {
        @Override
        public BigInteger reduce(BigInteger first, BigInteger second) {
            return first.gcd(second);
        }

        @Override
        public boolean commutative() {
            return true;
        }
    }

    /** Takes an argument. */
    public static final class Modular implements Reduction<Integer> {
        private final int modulus;

        public Modular() {
            this(10);
        }

        public Modular(int modulus) {
            this.modulus = modulus;
        }

        @Override
        public Integer reduce(Integer first, Integer second) {
            return (first + second) % modulus;
        }
    }

    /** Has a state that is not a value. */
    public static final class Longest extends Aggregation<String, Integer, Integer> {
        @Override
        public Integer start() {
            return 0;
        }

        @Override
        public Integer add(Integer state, String value) {
            return Math.max(state, value.length());
        }

        @Override
        public Integer merge(Integer first, Integer second) {
            return Math.max(first, second);
        }

        @Override
        public Integer finish(Integer state) {
            return state;
        }
    }
}
