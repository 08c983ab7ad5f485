package redlib.kernel;

/**
 * Where a mapper writes its values of one shape. To yield, it takes a row and sets that row in each vector. Rows
 * count once they are kept, at the end of their record.
 *
 * <p>A mapper that yields at most twice for a record always has room, and may number the rows itself from 0.
 */
public final class Output {
    /** The most rows that are held before they are folded. */
    static final int MAX_ROWS = 1 << 16;

    /** Rows enough to fold efficiently, and few enough to stay in the nearest cache. Also the most records. */
    static final int BATCH_ROWS = Vector.INITIAL_ROWS / 2;

    final Vector values;

    private final Mapper mapper;
    private int capacity = Vector.INITIAL_ROWS;
    private int size;
    private int kept;
    private int limit = BATCH_ROWS;

    Output(Mapper mapper, Vector values) {
        this.mapper = mapper;
        this.values = values;
    }

    /** Takes the next row. All that goes into it must be worked out before, since that could yield too. */
    public int next() {
        if (size == limit) {
            makeRoom();
        }
        return size++;
    }

    /** Keeps all the rows that {@link #next} has given. */
    public void keep() {
        kept = size;
    }

    public void keep(int rows) {
        kept = rows;
    }

    private void makeRoom() {
        mapper.stopAfterCurrent();
        if (limit == MAX_ROWS) {
            mapper.setAside(this);
            return;
        }
        limit *= 2;
        if (limit > capacity) {
            capacity = limit;
            values.grow(limit);
        }
    }

    /** Folds the kept rows into one table, and those of the current record into another, if any. */
    void fold(Table earlier, Table current) {
        earlier.add(values, 0, kept);
        if (current != null) {
            current.add(values, kept, size);
        }
        values.clear();
        size = 0;
        kept = 0;
        limit = BATCH_ROWS;
    }
}
