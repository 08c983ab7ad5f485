package redlib;

import java.util.function.Supplier;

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
        return call(own::start);
    }

    @Override
    public Object add(Object state, Object value) {
        return call(() -> own.add(state, Conversions.convert(value, valueType, this)));
    }

    @Override
    void check(Object state, Object value) {
        Conversions.convert(value, valueType, this);
    }

    @Override
    public Object merge(Object first, Object second) {
        return call(() -> own.merge(first, second));
    }

    @Override
    public Object finish(Object state) {
        return call(() -> own.finish(state));
    }

    @Override
    public Object save(Object state) {
        return call(() -> own.save(state));
    }

    @Override
    public Object load(Object saved) {
        return call(() -> own.load(saved));
    }

    /** Runs the user's code, and replaces an exception whose text would crash JPype with one that spells it out. */
    private static Object call(Supplier<Object> step) {
        try {
            return step.get();
        } catch (RuntimeException | Error thrown) {
            if (Surrogates.nextLone(thrown.toString(), 0) < 0) {
                throw thrown;
            }
            String escaped = Surrogates.escape(thrown.toString());
            RuntimeException safe = thrown instanceof IllegalArgumentException
                    ? new IllegalArgumentException(escaped) : new IllegalStateException(escaped);
            safe.setStackTrace(thrown.getStackTrace());
            throw safe;
        }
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
