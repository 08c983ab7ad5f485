package redlib;

/** The number of values. It is no binary operator, since a count of counts would be wrong. */
public final class Count extends BuiltIn<Object, long[], Long> {
    /** Makes the reduction. */
    public Count() {
        super(Traits.LOSSY | Traits.OTHER_RESULT);
    }

    @Override
    public long[] start() {
        return new long[1];
    }

    @Override
    void check(long[] state, Object value) {
        if (value == null) {
            throw new WrongValueException(this, "a value", null);
        }
    }

    @Override
    long[] addChecked(long[] state, Object value) {
        state[0]++;
        return state;
    }

    @Override
    public boolean tryAdd(long[] state, double value) {
        state[0]++;
        return true;
    }

    @Override
    public boolean tryAdd(long[] state, long value) {
        state[0]++;
        return true;
    }

    @Override
    public long[] merge(long[] first, long[] second) {
        first[0] = Math.addExact(first[0], second[0]);
        return first;
    }

    @Override
    public Long finish(long[] state) {
        return state[0];
    }

    @Override
    public Object save(long[] state) {
        return state[0];
    }

    @Override
    public long[] load(Object saved) {
        return new long[] {Forms.count(saved)};
    }
}
