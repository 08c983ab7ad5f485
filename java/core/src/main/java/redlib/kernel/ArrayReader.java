package redlib.kernel;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import redlib.runtime.Memory;
import redlib.runtime.Words;

/** A packed little-endian array. A record is one number, or the tuple of a row. Only positions are handed back. */
final class ArrayReader implements Reader {
    private static final int BATCH_ITEMS = 2048;
    private static final byte[] NOTHING = {};
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final char kind;
    private final int itemSize;
    private final boolean tuples;
    private final int columns;
    private final long[] records;
    private final byte[] bytes;

    /** The type is NumPy's code, such as {@code f8}. Columns is null for a 1-D array. */
    ArrayReader(String type, Number columns) {
        kind = type.charAt(0);
        itemSize = type.charAt(1) - '0';
        tuples = columns != null;
        this.columns = tuples ? columns.intValue() : 1;
        records = new long[Math.max(1, Math.min(BATCH_ITEMS / 2, BATCH_ITEMS / this.columns))];
        bytes = new byte[records.length * this.columns * itemSize];
    }

    @Override
    public void read(Input input, long start, long end, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        long floor = memory.mark();
        int firstCell = memory.reserveCells(records.length * columns);
        for (int row = 0; tuples && row < records.length; row++) {
            records[row] = memory.takeCells(memory.cellTop + columns);
        }
        int rowSize = columns * itemSize;
        for (long position = start; position < end; position += bytes.length) {
            int count = (int) Math.min(bytes.length, end - position) / rowSize;
            input.readFully(position, bytes, 0, count * rowSize);
            widen(count * columns, tuples ? memory.cells : records, tuples ? firstCell : 0);
            for (int row = 0; row < count; row++) {
                row = mapper.map(records, row, firstTooLarge(row, count));
                if (row < count) {
                    handBacks.add(position + (long) row * rowSize, NOTHING);
                }
            }
        }
        memory.release(floor);
    }

    /** The first of these rows with an unsigned item that no long holds, or {@code to}. */
    private int firstTooLarge(int from, int to) {
        for (int item = from * columns; kind == 'u' && itemSize == 8 && item < to * columns; item++) {
            if (bytes[item * 8 + 7] < 0) {
                return item / columns;
            }
        }
        return to;
    }

    /** Makes each item a cell: an integer as a long, and a float as the bits of a double. */
    private void widen(int count, long[] into, int at) {
        long mask = kind == 'i' ? -1 : (1L << 8 * itemSize) - 1;
        if (itemSize == 8) {
            for (int i = 0; i < count; i++) {
                into[at + i] = Words.get(bytes, i * 8);
            }
        } else if (kind == 'f') {
            for (int i = 0; i < count; i++) {
                into[at + i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) INT.get(bytes, i * 4)));
            }
        } else if (kind == 'b') {
            for (int i = 0; i < count; i++) {
                into[at + i] = -(bytes[i] & 0xFF) >>> 31;
            }
        } else if (itemSize == 4) {
            for (int i = 0; i < count; i++) {
                into[at + i] = (int) INT.get(bytes, i * 4) & mask;
            }
        } else if (itemSize == 2) {
            for (int i = 0; i < count; i++) {
                into[at + i] = (short) SHORT.get(bytes, i * 2) & mask;
            }
        } else {
            for (int i = 0; i < count; i++) {
                into[at + i] = bytes[i] & mask;
            }
        }
    }
}
