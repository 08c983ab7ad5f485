package redlib;

/**
 * A reduction whose running state may differ from its result, as a mean's does. The built-ins are written on this
 * base, and a subclass nests inside them. An aggregation must be immutable; only its states change.
 *
 * <pre>{@code
 * class Longest extends Aggregation<String, Long, Long> {
 *     public Long start() { return 0L; }
 *     public Long add(Long state, String value) { return Math.max(state, value.length()); }
 *     public Long merge(Long first, Long second) { return Math.max(first, second); }
 *     public Long finish(Long state) { return state; }
 * }
 * }</pre>
 *
 * @param <V> the values
 * @param <S> the running state
 * @param <R> the result
 */
public abstract class Aggregation<V, S, R> implements Fold<V, R> {
    /** For subclasses. */
    protected Aggregation() {}

    /** Returns a new state that holds no values. */
    public abstract S start();

    /** Returns the state with one more value. It may change {@code state}, and never changes or keeps the value. */
    public abstract S add(S state, V value);

    /**
     * Returns the state for the values of {@code first} followed by those of {@code second}. It may change
     * {@code first}, and never changes {@code second} or keeps a changeable part of it.
     */
    public abstract S merge(S first, S second);

    /**
     * Returns the result, which shares nothing changeable with the state. The state stays usable.
     *
     * @throws EmptyException if the state holds no values and there is no neutral one
     */
    public abstract R finish(S state);

    /** Returns the state as a plain value that {@link Cbor} can encode. The default is the state itself. */
    public Object save(S state) {
        return state;
    }

    /**
     * Returns the state that {@link #save} gave this plain value for. The default is the value itself; numbers inside
     * a collection come back as Longs and Doubles.
     */
    @SuppressWarnings("unchecked")
    public S load(Object saved) {
        return (S) Conversions.convert(saved, Conversions.stateType(this), this);
    }

    /**
     * Does what {@link #add} would for a Double, in place and without boxing it, if that is easy. Otherwise it changes
     * nothing and returns false, as the default does, and the caller goes on to {@code add}.
     */
    public boolean tryAdd(S state, double value) {
        return false;
    }

    /** Does the same for an Integer or a Long, where it does not matter which of the two it was. */
    public boolean tryAdd(S state, long value) {
        return false;
    }

    @Override
    public final Aggregation<V, S, R> aggregation() {
        return this;
    }

    /** Returns the spec, such as {@code MapUnion(SetUnion())}, which {@link Reductions#parse} reads back. */
    @Override
    public String toString() {
        return getClass().getSimpleName() + "()";
    }

    /**
     * Throws what {@link #add} would, and changes nothing, so that a combinator can check all its parts before it adds
     * to any. A null state stands for a new one.
     */
    void check(S state, Object value) {}

    /** Does what {@link #add} does, for a value that has passed {@link #check}. */
    @SuppressWarnings("unchecked")
    S addChecked(S state, Object value) {
        return add(state, (V) value);
    }

    /** Adds the tuple of two items, which a {@link MapUnion} does without building it. */
    @SuppressWarnings("unchecked")
    S addPair(S state, Object key, Object value) {
        return add(state, (V) new Tuple(new Object[] {key, value}));
    }

    /** Does the same for a double that is not boxed. */
    S addPair(S state, Object key, double value) {
        return addPair(state, key, (Object) value);
    }

    /** Adds the tuple of three or more items. */
    @SuppressWarnings("unchecked")
    S addItems(S state, Object first, Object second, Object third, Object[] more) {
        return add(state, (V) Tuple.join(first, second, third, more));
    }

    /** Returns the result as a part of a larger one. */
    R finishNested(S state) {
        return finish(state);
    }

    /** Returns the {@link Traits} of this and of everything nested in it. */
    int traits() {
        return Traits.LOSSY | Traits.OTHER_RESULT | (commutative() ? 0 : Traits.UNMARKED);
    }

    final boolean has(int trait) {
        return (traits() & trait) != 0;
    }

    /** Returns this with its types erased, as the combinators hold their parts. */
    @SuppressWarnings("unchecked")
    final Aggregation<Object, Object, Object> untyped() {
        return (Aggregation<Object, Object, Object>) this;
    }
}
