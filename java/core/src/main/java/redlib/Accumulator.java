package redlib;

import java.util.Arrays;
import java.util.List;

/**
 * A partial result, which takes values and other partial results and can be saved. It is for one thread at a time;
 * threads share a {@link Reducible}.
 *
 * @param <V> the values
 * @param <R> the result
 */
public final class Accumulator<V, R> {
    private static final String MARKER = "redlib";
    private static final long VERSION = 1;

    private final Aggregation<Object, Object, Object> reduction;
    private Object state;

    Accumulator(Aggregation<?, ?, ?> reduction) {
        this(reduction, reduction.start());
    }

    private Accumulator(Aggregation<?, ?, ?> reduction, Object state) {
        this.reduction = reduction.untyped();
        this.state = state;
    }

    /** Returns an accumulator that takes over a state of the reduction. */
    public static <V, S, R> Accumulator<V, R> of(Aggregation<V, S, R> reduction, S state) {
        return new Accumulator<>(reduction, state);
    }

    static <V, R> Accumulator<V, R> open(Aggregation<V, ?, R> reduction, byte[] data) {
        byte[] marker = Cbor.encode(MARKER);
        int versionAt = 1 + marker.length;
        // These are read before the rest is decoded, since a newer version may encode the rest differently.
        if (data.length > versionAt && !Arrays.equals(data, 1, versionAt, marker, 0, marker.length)) {
            throw new IllegalArgumentException("the data is not saved RedLib state");
        }
        if (data.length > versionAt && (data[versionAt] & 0xFF) > VERSION) {
            throw new IllegalArgumentException(
                    "the state was saved in a newer version of the format; this RedLib reads version " + VERSION);
        }
        List<?> envelope = Forms.list(Cbor.decode(data), 4, 4);
        Forms.require(MARKER.equals(envelope.get(0)) && Forms.count(envelope.get(1)) == VERSION, "a known version");
        String spec = Forms.as(String.class, envelope.get(2));
        if (!Reductions.means(spec, reduction)) {
            throw new IllegalArgumentException(
                    "the state was saved by " + Surrogates.escape(spec) + ", not by " + reduction);
        }
        return new Accumulator<>(reduction, reduction.load(envelope.get(3)));
    }

    /**
     * Adds a value.
     *
     * @return this
     * @throws WrongValueException if the value is of the wrong kind; a built-in's accumulator is then as it was
     */
    public Accumulator<V, R> add(V value) {
        state = reduction.add(state, value);
        return this;
    }

    /** Adds the {@link Tuple} of two items, which under a {@link MapUnion} are a key and its value. */
    public Accumulator<V, R> add(Object key, Object value) {
        state = reduction.addPair(state, key, value);
        return this;
    }

    /** Adds the {@link Tuple} of the items: under nested {@link MapUnion}s, a key for each and then the value. */
    public Accumulator<V, R> add(Object first, Object second, Object third, Object... more) {
        state = reduction.addItems(state, first, second, third, more);
        return this;
    }

    /** Adds the values in order. If one is rejected, those before it stay. */
    public Accumulator<V, R> addAll(Iterable<? extends V> values) {
        for (V value : values) {
            add(value);
        }
        return this;
    }

    /**
     * Adds the other's values after this one's, and leaves the other as it was.
     *
     * @return this
     * @throws IllegalArgumentException if the other belongs to a different reduction
     */
    public Accumulator<V, R> merge(Accumulator<V, R> other) {
        if (!reduction.equals(other.reduction) && !reduction.toString().equals(other.reduction.toString())) {
            throw new IllegalArgumentException("cannot merge " + other.reduction + " into " + reduction);
        }
        state = reduction.merge(state, other == this ? reduction.merge(reduction.start(), state) : other.state);
        return this;
    }

    /**
     * Returns the result so far, which later changes do not reach.
     *
     * @throws EmptyException if there are no values and the reduction has no neutral one
     * @throws ArithmeticException if the result does not fit the reduction's type
     */
    @SuppressWarnings("unchecked")
    public R result() {
        return (R) reduction.finish(state);
    }

    /** Returns {@link #result()}, or the fallback where that throws {@link EmptyException}. */
    public R resultOr(R fallback) {
        try {
            return result();
        } catch (EmptyException empty) {
            return fallback;
        }
    }

    /** Returns bytes that {@link Fold#accumulator(byte[])} reopens, in Java or in Python. */
    public byte[] toBytes() {
        return Cbor.encode(Arrays.asList(MARKER, VERSION, reduction.toString(), reduction.save(state)));
    }

    /** Returns the reduction. */
    @SuppressWarnings("unchecked")
    public Aggregation<V, Object, R> reduction() {
        return (Aggregation<V, Object, R>) reduction;
    }

    /** Returns the running state itself, not a copy. */
    public Object state() {
        return state;
    }
}
