package redlib.kernel;

import java.util.Arrays;

/** A batch of ints. */
public final class LongVector extends Vector {
    long[] values = new long[INITIAL_ROWS];

    public void set(int row, long value) {
        values[row] = value;
    }

    @Override
    Object get(int row) {
        return values[row];
    }

    @Override
    void grow(int rows) {
        values = Arrays.copyOf(values, rows);
    }
}
