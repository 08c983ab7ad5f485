package redlib.kernel;

import java.util.Arrays;

/** Where a mapper writes its values of one shape. To yield, it takes a row and sets that row in each vector. */
public final class Output {
    /** The most rows that are held before they are folded. */
    static final int MAX_ROWS = 1 << 16;

    /** Rows enough to fold efficiently, and few enough to stay in the nearest cache. */
    private static final int BATCH_ROWS = 1024;

    final Vector values;

    private final Mapper mapper;
    private int[] recordOfRow = new int[Vector.INITIAL_ROWS];
    private int size;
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
        recordOfRow[size] = mapper.current;
        return size++;
    }

    private void makeRoom() {
        mapper.stopAfterCurrent();
        if (limit == MAX_ROWS) {
            mapper.setAside(this);
            return;
        }
        limit *= 2;
        if (limit > recordOfRow.length) {
            recordOfRow = Arrays.copyOf(recordOfRow, limit);
            values.grow(limit);
        }
    }

    /** Folds the rows of earlier records into one table, and those of the current record into another, if any. */
    void fold(Table earlier, Table current) {
        int boundary = size;
        while (boundary > 0 && recordOfRow[boundary - 1] == mapper.current) {
            boundary--;
        }
        earlier.add(values, 0, boundary);
        if (current != null) {
            current.add(values, boundary, size);
        }
        values.clear();
        size = 0;
        limit = BATCH_ROWS;
    }
}
