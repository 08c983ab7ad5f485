package redlib.kernel;

/** A batch of yielded values of one shape, a value to a row. */
public abstract class Vector {
    /** The rows that a new vector has room for. */
    static final int INITIAL_ROWS = 2048;

    Vector() {
    }

    /** The value in a row, as an ordinary reduction takes it. */
    abstract Object get(int row);

    /** Makes room for more rows, keeping those that it has. */
    abstract void grow(int rows);

    /** Lets go of what the rows refer to. */
    void clear() {
    }
}
