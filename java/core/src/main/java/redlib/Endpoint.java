package redlib;

/**
 * What {@link First} and {@link Last} share. The state is the value kept, or null.
 *
 * @param <T> the values
 */
public abstract class Endpoint<T> extends Operator<T, Object> {
    private final boolean keepsFirst;

    Endpoint(boolean keepsFirst) {
        super(Traits.ORDERED);
        this.keepsFirst = keepsFirst;
    }

    @Override
    public final Object start() {
        return null;
    }

    @Override
    final void check(Object state, Object value) {
        if (value == null) {
            throw new WrongValueException(this, "a value", null);
        }
    }

    @Override
    final Object addChecked(Object state, Object value) {
        return keepsFirst && state != null ? state : Copies.of(value);
    }

    @Override
    public final Object merge(Object first, Object second) {
        return second == null ? first : addChecked(first, second);
    }

    @Override
    @SuppressWarnings("unchecked")
    public final T finish(Object state) {
        if (state == null) {
            throw new EmptyException(this);
        }
        return (T) Copies.of(state);
    }

    @Override
    public final Object save(Object state) {
        return state;
    }

    @Override
    public final Object load(Object saved) {
        return saved;
    }
}
