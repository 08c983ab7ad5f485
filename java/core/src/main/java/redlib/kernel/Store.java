package redlib.kernel;

/** The part of a {@link Column} that holds the values of one kind of vector. */
abstract class Store {
    final Column column;

    Store(Column column) {
        this.column = column;
    }

    /** Makes room for this many slots. New ones hold no values. */
    abstract void grow(int capacity);

    /** Adds the value in each row to the row's slot. */
    abstract void add(int[] slots, Vector values, int from, int to);

    /** As {@link Column#merge}, from a store of the same class. */
    abstract void merge(Store other, int[] slots, int count);

    /** The slot's saved form, as docs/saved-state.md defines it. */
    abstract Object save(int slot);

    /** The ordinary reduction's state for the slot, which the caller must not change. */
    Object state(int slot) {
        return column.reduction.load(save(slot));
    }

    /** A rough count of the bytes held. */
    long weight(int capacity) {
        return 3L * Long.BYTES * capacity;
    }

    /** False only if the slot certainly holds no values here. */
    boolean mayHold(int slot) {
        return true;
    }

    /** Writes the slot's result, if there is a quicker way to it than through its state. */
    boolean finish(int slot, Pickle out) {
        return false;
    }

    /** Takes in a saved form, if this is a better place for it than a boxed store. */
    boolean load(int slot, Object saved) {
        return false;
    }
}
