package redlib.kernel;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import redlib.runtime.Cells;
import redlib.runtime.Memory;
import redlib.runtime.View;

/** Rows of CSV in UTF-8. A record is a tuple of the fields that the mapper uses; Python has read the header. */
final class CsvReader extends BlockReader {
    private final int quote;
    private final int width;
    /** The column of each field, or -1 for one that this file lacks. */
    private final int[] columns;
    private final CsvScanner scanner;
    private final long[] records;

    /**
     * From the delimiter, the quote or -1, whether leading spaces drop, the width, the named width, the columns, and
     * the options of a {@link CsvHeader} or null.
     */
    CsvReader(List<?> options) {
        quote = integer(options.get(1)) < 0 ? 256 : integer(options.get(1));
        boolean padded = (Boolean) options.get(2);
        width = integer(options.get(3));
        columns = ((List<?>) options.get(5)).stream().mapToInt(CsvReader::integer).toArray();
        CsvHeader header = options.get(6) == null ? null : new CsvHeader((List<?>) options.get(6));
        scanner = new CsvScanner(integer(options.get(0)), quote, padded, width, integer(options.get(4)), header);
        records = new long[scanner.starts.length];
    }

    private static int integer(Object value) {
        return ((Number) value).intValue();
    }

    @Override
    int mapBlock(long block, long origin, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        int firstCell = layOutRecords(memory);
        long floor = memory.mark();
        int start = View.start(block);
        scanner.begin(memory.bytes, block);
        while (true) {
            memory.checkCancelled();
            int end = scanner.scan(memory.bytes, start);
            if (end == start) {
                return start - View.start(block);
            }
            int count = scanner.rowCount;
            fillRecords(memory, firstCell, count);
            for (int row = mapper.map(records, 0, count); row < count; row = mapper.map(records, row + 1, count)) {
                int from = scanner.starts[row];
                int to = scanner.ends[(row + 1) * width - 1] + 1;
                handBacks.add(origin + from, Arrays.copyOfRange(memory.bytes, from, to));
            }
            if (scanner.oddStart >= 0) {
                handBacks.add(origin + scanner.oddStart, Arrays.copyOfRange(memory.bytes, scanner.oddStart, end));
            }
            memory.release(floor);
            start = end;
        }
    }

    /** Gives each row of a batch its cells, once for a whole block. */
    private int layOutRecords(Memory memory) {
        int first = memory.reserveCells(records.length * columns.length);
        for (int row = 0; row < records.length; row++) {
            records[row] = memory.takeCells(memory.cellTop + columns.length);
        }
        return first;
    }

    private void fillRecords(Memory memory, int firstCell, int count) {
        int size = columns.length;
        for (int field = 0; field < size; field++) {
            int first = firstCell + field;
            if (columns[field] < 0) {
                for (int row = 0; row < count; row++) {
                    memory.cells[first + row * size] = Cells.MISSING;
                }
            } else if (fillColumn(memory, columns[field], first, count) && scanner.escapes) {
                for (int row = 0; row < count; row++) {
                    memory.cells[first + row * size] = unescaped(memory, memory.cells[first + row * size]);
                }
            }
        }
    }

    /** Tells whether any of the fields was quoted. */
    private boolean fillColumn(Memory memory, int column, int firstCell, int count) {
        byte[] bytes = memory.bytes;
        long[] cells = memory.cells;
        int[] ends = scanner.ends;
        int[] starts = scanner.starts;
        int fieldsInRow = width;
        int cellsInRow = columns.length;
        int mark = quote;
        int anyQuoted = 0;
        for (int row = 0; row < count; row++) {
            int at = row * fieldsInRow + column;
            int start = scanner.fieldStart(bytes, column == 0 ? starts[row] : ends[at - 1] + 1);
            // No branch, since many files quote only the values that need it.
            int quoted = (bytes[start] & 0xFF ^ mark) - 1 >>> 31;
            anyQuoted |= quoted;
            cells[firstCell + row * cellsInRow] = View.between(start + quoted, ends[at] - quoted);
        }
        return anyQuoted != 0;
    }

    /** The field with its doubled quotes made single, in a copy: the row may yet be handed back. */
    private long unescaped(Memory memory, long field) {
        int start = View.start(field);
        int end = View.end(field);
        if (memory.bytes[start - 1] != quote) {
            return field;
        }
        int to = memory.reserveBytes(end - start);
        byte[] bytes = memory.bytes;
        for (int at = start; at < end; at += bytes[at] == quote ? 2 : 1) {
            bytes[to++] = bytes[at];
        }
        return memory.takeBytes(to);
    }
}
