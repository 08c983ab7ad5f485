package redlib.kernel;

import java.util.Arrays;

/** A batch of floats. */
public final class DoubleVector extends Vector {
    double[] values = new double[INITIAL_ROWS];

    public void set(int row, double value) {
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
