package redlib;

/** A user's aggregation as a spec made it: it prints as that spec, and takes plain values whatever it declares. */
final class Provided extends Aggregation<Object, Object, Object> {
    private final Aggregation<Object, Object, Object> own;
    private final Class<?> valueType;
    private final String spec;

    Provided(Fold<?, ?> fold, String spec) {
        this.own = fold.aggregation().untyped();
        this.valueType = Conversions.valueType(fold);
        this.spec = spec;
    }

    @Override
    public Object start() {
        return own.start();
    }

    @Override
    public Object add(Object state, Object value) {
        return own.add(state, Conversions.convert(value, valueType, this));
    }

    @Override
    void check(Object state, Object value) {
        Conversions.convert(value, valueType, this);
    }

    @Override
    public Object merge(Object first, Object second) {
        return own.merge(first, second);
    }

    @Override
    public Object finish(Object state) {
        return own.finish(state);
    }

    @Override
    public Object save(Object state) {
        return own.save(state);
    }

    @Override
    public Object load(Object saved) {
        return own.load(saved);
    }

    @Override
    public boolean commutative() {
        return own.commutative();
    }

    @Override
    int traits() {
        return own.traits();
    }

    @Override
    public String toString() {
        return spec;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Provided && spec.equals(((Provided) other).spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }
}
