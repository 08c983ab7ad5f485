package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Estimates of quantiles, each within a relative error of a value of that rank. The buckets are fixed, so the answer
 * does not depend on how the values were split.
 *
 * <pre>{@code
 * new Quantiles(0.5, 0.99).withError(0.001)
 * }</pre>
 */
public final class Quantiles extends BuiltIn<Number, Quantiles.State, List<Double>> {
    static final double DEFAULT_ERROR = 0.01;
    private static final int EXPONENT_BIAS = 1075;

    private final double[] quantiles;
    /** The quantiles, read as the shortest decimals that print them. */
    private final List<BigDecimal> decimals = new ArrayList<>();
    private final double error;
    /** Each power of two is cut into {@code 2^bits} buckets. */
    private final int bits;

    /** Estimates each of the quantiles, which are from 0 to 1, to within 1%. */
    public Quantiles(double... quantiles) {
        this(quantiles.clone(), DEFAULT_ERROR);
    }

    private Quantiles(double[] quantiles, double error) {
        super(Traits.OTHER_RESULT);
        if (quantiles.length == 0) {
            throw new IllegalArgumentException("Quantiles needs at least one quantile");
        }
        for (double quantile : quantiles) {
            if (!(quantile >= 0 && quantile <= 1)) {
                throw new IllegalArgumentException("a quantile must be from 0 to 1, not " + quantile);
            }
            decimals.add(new BigDecimal(Spec.spell(quantile)));
        }
        if (!(error >= 1e-6 && error <= 0.5)) {
            throw new IllegalArgumentException("error must be from 0.000001 to 0.5, not " + error);
        }
        this.quantiles = quantiles;
        this.error = error;
        this.bits = -Math.getExponent(error) - 1;
    }

    /** The extremes, and the number of values in each bucket. */
    public static final class State {
        private double least = Double.POSITIVE_INFINITY;
        private double greatest = Double.NEGATIVE_INFINITY;
        private final Buckets counts = new Buckets();

        private State() {}

        private void widen(double low, double high) {
            least = Math.min(least, low);
            greatest = Math.max(greatest, high);
        }
    }

    /** Returns the same quantiles with another relative error, from 0.000001 to 0.5. */
    public Quantiles withError(double relativeError) {
        return new Quantiles(quantiles, relativeError);
    }

    @Override
    public State start() {
        return new State();
    }

    @Override
    void check(State state, Object value) {
        if (!Values.isNumber(value)) {
            throw new WrongValueException(this, "a number", value);
        }
    }

    @Override
    State addChecked(State state, Object value) {
        tryAdd(state, Values.number(value).doubleValue());
        return state;
    }

    @Override
    public boolean tryAdd(State state, double value) {
        if (!(state.least < value && value < state.greatest)) {
            state.widen(value, value);
        }
        state.counts.add(bucket(value), 1);
        return true;
    }

    @Override
    public boolean tryAdd(State state, long value) {
        return tryAdd(state, (double) value);
    }

    private int bucket(double value) {
        if (value == 0 || Double.isNaN(value)) {
            return 0;
        }
        // Scaling makes a subnormal value normal, so that its leading bits are where the others' are.
        double size = Math.abs(value);
        int lift = size < Double.MIN_NORMAL ? 64 : 0;
        long leading = Double.doubleToRawLongBits(lift == 0 ? size : size * 0x1p64) >>> 52 - bits;
        int bucket = (int) leading + (EXPONENT_BIAS - Double.MAX_EXPONENT - lift << bits);
        return value < 0 ? -bucket : bucket;
    }

    private double middle(int bucket) {
        double fraction = Math.scalb((Math.abs(bucket) & (1 << bits) - 1) + 0.5, -bits);
        return Integer.signum(bucket) * Math.scalb(1 + fraction, (Math.abs(bucket) >> bits) - EXPONENT_BIAS);
    }

    @Override
    public State merge(State first, State second) {
        first.widen(second.least, second.greatest);
        first.counts.merge(second.counts);
        return first;
    }

    @Override
    public List<Double> finish(State state) {
        TreeMap<Long, Integer> byLastRank = new TreeMap<>();
        long total = 0;
        for (Map.Entry<Integer, Long> bucket : state.counts.toMap().entrySet()) {
            total += bucket.getValue();
            byLastRank.put(total, bucket.getKey());
        }
        if (total == 0) {
            throw new EmptyException(this);
        }
        List<Double> estimates = new ArrayList<>();
        for (BigDecimal quantile : decimals) {
            long rank = quantile.multiply(BigDecimal.valueOf(total)).setScale(0, RoundingMode.CEILING).longValue();
            double middle = middle(byLastRank.ceilingEntry(rank).getValue());
            estimates.add(rank <= 1 ? state.least
                    : rank == total ? state.greatest : Math.max(state.least, Math.min(state.greatest, middle)));
        }
        return estimates;
    }

    @Override
    public Object save(State state) {
        Map<Integer, Long> counts = state.counts.toMap();
        return counts.isEmpty() ? null : List.of(state.least, state.greatest, counts);
    }

    @Override
    public State load(Object saved) {
        State state = start();
        if (saved != null) {
            List<?> form = Forms.list(saved, 3, 3);
            state.widen(Forms.as(Double.class, form.get(0)), Forms.as(Double.class, form.get(1)));
            for (Map.Entry<?, ?> entry : Forms.map(form.get(2)).entrySet()) {
                BigInteger bucket = Forms.integer(entry.getKey());
                Forms.require(bucket.bitLength() < Integer.SIZE && Forms.count(entry.getValue()) > 0, "a bucket");
                state.counts.add(bucket.intValue(), Forms.count(entry.getValue()));
            }
        }
        return state;
    }

    @Override
    List<?> arguments() {
        List<Object> arguments = new ArrayList<>();
        for (double quantile : quantiles) {
            arguments.add(Spec.spell(quantile));
        }
        if (error != DEFAULT_ERROR) {
            arguments.add(new Spec.Named("error", Spec.spell(error)));
        }
        return arguments;
    }
}
