package redlib.kernel;

import java.util.Arrays;

/** A batch of ints. */
public final class LongVector extends Vector {
    long[] values = new long[INITIAL_ROWS];
    private boolean ones;

    /** A vector whose every row is 1 without being set, for a mapper that counts. */
    public static LongVector ofOnes() {
        LongVector vector = new LongVector();
        vector.ones = true;
        vector.grow(INITIAL_ROWS);
        return vector;
    }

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
        if (ones) {
            Arrays.fill(values, 1);
        }
    }
}
