package redlib.kernel;

import java.util.Collections;

/** A batch of one-entry maps, which is what a {@code MapUnion} takes. */
public final class PairVector extends Vector {
    final KeyVector keys;
    final Vector values;

    public PairVector(KeyVector keys, Vector values) {
        this.keys = keys;
        this.values = values;
    }

    @Override
    Object get(int row) {
        return Collections.singletonMap(keys.get(row), values.get(row));
    }

    @Override
    void grow(int rows) {
        keys.grow(rows);
        values.grow(rows);
    }

    @Override
    void clear() {
        keys.clear();
        values.clear();
    }
}
