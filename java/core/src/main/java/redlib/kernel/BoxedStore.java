package redlib.kernel;

import java.util.Arrays;
import redlib.Aggregation;

/** The ordinary reduction's state for each slot. It serves any reduction and any value. */
class BoxedStore extends Store {
    /** Stands for a state of null, which an aggregation may use, so that null can mean "no state yet". */
    private static final Object NULL = new Object();
    private static final int BOXED_BYTES = 80;
    private static final int UNBOXED_BYTES = 16;

    private final Aggregation<Object, Object, Object> reduction = column.reduction;
    private Object[] states = new Object[0];
    /** A state's size is unknown, so this assumes the worst: that it keeps each value, as a set may. */
    private long valueBytes;

    BoxedStore(Column column) {
        super(column);
    }

    @Override
    void grow(int capacity) {
        states = Arrays.copyOf(states, capacity);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        valueBytes += (long) UNBOXED_BYTES * (to - from);
        double[] floats = values instanceof DoubleVector ? ((DoubleVector) values).values : null;
        long[] ints = values instanceof LongVector ? ((LongVector) values).values : null;
        for (int row = from; row < to; row++) {
            Object state = states[slots[row]];
            boolean addedUnboxed = state != null && state != NULL && (floats != null
                ? reduction.tryAdd(state, floats[row]) : ints != null && reduction.tryAdd(state, ints[row]));
            if (!addedUnboxed) {
                add(slots[row], values.get(row));
            }
        }
    }

    void add(int slot, Object value) {
        valueBytes += BOXED_BYTES;
        set(slot, reduction.add(state(slot), value));
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        for (int slot = 0; slot < count; slot++) {
            if (other.mayHold(slot)) {
                merge(slots[slot], other.state(slot));
            }
        }
    }

    /** Takes in a state that is of no further use. */
    void merge(int slot, Object state) {
        set(slot, mayHold(slot) ? reduction.merge(state(slot), state) : state);
    }

    @Override
    Object save(int slot) {
        return reduction.save(state(slot));
    }

    @Override
    Object state(int slot) {
        Object state = states[slot];
        return state == null ? reduction.start() : state == NULL ? null : state;
    }

    @Override
    long weight(int capacity) {
        return super.weight(capacity) + valueBytes;
    }

    @Override
    boolean mayHold(int slot) {
        return states[slot] != null;
    }

    @Override
    boolean finish(int slot, Pickle out) {
        out.value(reduction.finish(state(slot)));
        return true;
    }

    private void set(int slot, Object state) {
        Object held = state == null ? NULL : state;
        // Most states change in place, and storing a reference costs a write barrier.
        if (states[slot] != held) {
            states[slot] = held;
        }
    }
}
