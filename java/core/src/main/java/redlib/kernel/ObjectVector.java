package redlib.kernel;

import java.util.Arrays;

/** A batch of plain values of any kind, boxed. */
public final class ObjectVector extends Vector {
    private Object[] values = new Object[INITIAL_ROWS];

    public void set(int row, Object value) {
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
