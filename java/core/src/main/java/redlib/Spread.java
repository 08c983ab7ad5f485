package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** What {@link Variance} and {@link StandardDeviation} share: exact sums of the values and of their squares. */
public abstract class Spread extends BuiltIn<Number, Spread.State, Double> {
    private static final long EXACT_INTEGERS = 1L << 53;

    private final int ddof;
    private final boolean root;

    Spread(int ddof, boolean root) {
        super(Traits.LOSSY | Traits.OTHER_RESULT);
        if (ddof < 0) {
            throw new IllegalArgumentException("ddof must be 0 or more, not " + ddof);
        }
        this.ddof = ddof;
        this.root = root;
    }

    /** A count and the sums. */
    public static final class State {
        private long count;
        private final ExactSum sum = new ExactSum();
        private final ExactSum squares = new ExactSum();
        /** What rounding took from the squares. In the same sum, it would not fit two doubles. */
        private final ExactSum squareErrors = new ExactSum();
        /** The sums for the values that are no doubles. */
        private Moments others = Moments.ZERO;

        private State() {}

        private Moments moments() {
            if (sum.nonFinite() != 0) {
                return Moments.NOT_FINITE;
            }
            Dyadic first = sum.exact();
            Dyadic second = squares.exact().plus(squareErrors.exact());
            int unit = Math.min(0, Math.min(first.exponent, Math.floorDiv(second.exponent, 2)));
            BigInteger denominator = BigInteger.ONE.shiftLeft(-unit);
            return others.plus(new Moments(first.scaledTo(unit), second.scaledTo(2 * unit), denominator));
        }
    }

    @Override
    public final State start() {
        return new State();
    }

    @Override
    final void check(State state, Object value) {
        if (!Values.isNumber(value)) {
            throw new WrongValueException(this, "a number", value);
        }
        if (value instanceof BigDecimal) {
            Numeric.checkExponent(this, (BigDecimal) value);
        }
    }

    @Override
    final State addChecked(State state, Object value) {
        Number number = Values.number(value);
        boolean added = Values.isFloat(number) ? tryAdd(state, number.doubleValue())
                : Values.isLong(number) && tryAdd(state, number.longValue());
        if (!added) {
            state.others = state.others.plus(Moments.of(Values.bigDecimal(number)));
            state.count++;
        }
        return state;
    }

    @Override
    public final boolean tryAdd(State state, double value) {
        state.sum.add(value);
        state.count++;
        double size = Math.abs(value);
        if (size > 0x1p-450 && size < 0x1p500) {
            double square = value * value;
            state.squares.add(square);
            state.squareErrors.add(Math.fma(value, value, -square));
        } else if (size != 0 && Double.isFinite(size)) {
            state.squares.add(Dyadic.of(value).times(Dyadic.of(value)));
        }
        return true;
    }

    @Override
    public final boolean tryAdd(State state, long value) {
        return -EXACT_INTEGERS < value && value < EXACT_INTEGERS && tryAdd(state, (double) value);
    }

    @Override
    public final State merge(State first, State second) {
        first.count += second.count;
        first.sum.merge(second.sum);
        first.squares.merge(second.squares);
        first.squareErrors.merge(second.squareErrors);
        first.others = first.others.plus(second.others);
        return first;
    }

    @Override
    public final Double finish(State state) {
        if (state.count == 0) {
            throw new EmptyException(this);
        }
        Moments moments = state.moments();
        if (moments.denominator.signum() == 0 || state.count <= ddof) {
            return Double.NaN;
        }
        BigInteger count = BigInteger.valueOf(state.count);
        Dyadic spread = Dyadic.of(count.multiply(moments.squares).subtract(moments.sum.pow(2)));
        BigInteger freedom = BigInteger.valueOf(state.count - ddof);
        BigInteger divisor = moments.denominator.pow(2).multiply(count).multiply(freedom);
        return root ? spread.rootOver(divisor) : spread.over(divisor, false);
    }

    @Override
    public final Object save(State state) {
        Moments moments = state.moments();
        return List.of(state.count, moments.sum, moments.squares, moments.denominator);
    }

    @Override
    public final State load(Object saved) {
        List<?> form = Forms.list(saved, 4, 4);
        State state = new State();
        state.count = Forms.count(form.get(0));
        state.others = new Moments(Forms.integer(form.get(1)), Forms.integer(form.get(2)), Forms.integer(form.get(3)));
        Forms.require(state.others.denominator.signum() >= 0, "a denominator of 0 or more");
        return state;
    }

    @Override
    final List<?> arguments() {
        return ddof == 0 ? List.of() : List.of(new Spec.Named("ddof", ddof));
    }

    /** A sum over the denominator and a sum of squares over its square. It is 0 once a value was not finite. */
    private static final class Moments {
        static final Moments ZERO = new Moments(BigInteger.ZERO, BigInteger.ZERO, BigInteger.ONE);
        static final Moments NOT_FINITE = new Moments(BigInteger.ZERO, BigInteger.ZERO, BigInteger.ZERO);

        final BigInteger sum;
        final BigInteger squares;
        final BigInteger denominator;

        Moments(BigInteger sum, BigInteger squares, BigInteger denominator) {
            this.sum = sum;
            this.squares = squares;
            this.denominator = denominator;
        }

        static Moments of(BigDecimal value) {
            int scale = Math.max(0, value.scale());
            BigInteger numerator = value.setScale(scale).unscaledValue();
            return new Moments(numerator, numerator.pow(2), BigInteger.TEN.pow(scale));
        }

        Moments plus(Moments other) {
            if (this == ZERO || other == ZERO) {
                return this == ZERO ? other : this;
            }
            if (denominator.equals(other.denominator)) {
                return new Moments(sum.add(other.sum), squares.add(other.squares), denominator);
            }
            if (denominator.signum() == 0 || other.denominator.signum() == 0) {
                return NOT_FINITE;
            }
            BigInteger shared = denominator.gcd(other.denominator);
            return scaled(other.denominator.divide(shared)).plus(other.scaled(denominator.divide(shared)));
        }

        private Moments scaled(BigInteger factor) {
            return new Moments(sum.multiply(factor), squares.multiply(factor.pow(2)), denominator.multiply(factor));
        }
    }
}
