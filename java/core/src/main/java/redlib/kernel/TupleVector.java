package redlib.kernel;

import redlib.Tuple;

/** A batch of tuples, as a vector for each position. */
public final class TupleVector extends Vector {
    final Vector[] items;

    public TupleVector(Vector... items) {
        this.items = items.clone();
    }

    @Override
    Object get(int row) {
        Object[] values = new Object[items.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = items[i].get(row);
        }
        return Tuple.of(values);
    }

    @Override
    void grow(int rows) {
        for (Vector item : items) {
            item.grow(rows);
        }
    }

    @Override
    void clear() {
        for (Vector item : items) {
            item.clear();
        }
    }
}
