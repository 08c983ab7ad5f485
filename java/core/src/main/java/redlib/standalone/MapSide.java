package redlib.standalone;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import redlib.Cbor;
import redlib.Keys;
import redlib.MapUnion;
import redlib.cluster.Marshal;
import redlib.cluster.Shuffle;
import redlib.kernel.Input;
import redlib.kernel.Kernel;
import redlib.kernel.Plan;
import redlib.kernel.Table;

/** A map task. It is given lines, combines their values in memory, and writes each key's state to the shuffle. */
public final class MapSide {
    private static final int BATCH_LINES = 1 << 12;
    private static final int BATCH_BYTES = 1 << 16;
    private static final int SHOWN_BYTES = 200;

    private final Program program;
    private final String file;
    private final Shuffle.Sink sink;
    private final boolean keyed;
    private final Kernel kernel;
    private final int[] starts = new int[BATCH_LINES + 1];
    private final long[] offsets = new long[BATCH_LINES];
    private byte[] lines = new byte[2 * BATCH_BYTES];
    private int count;
    private long position;

    /** A task whose first line has this position, and which empties its table when that passes a weight in bytes. */
    public MapSide(Program program, Map<?, ?> globals, String file, long position, long maxWeight, Shuffle.Sink sink) {
        this.program = program;
        this.file = file;
        this.position = position;
        this.sink = sink;
        Plan plan = program.map.plan(globals);
        keyed = MapUnion.class.isInstance(plan.reduction());
        kernel = new Kernel(plan, maxWeight, table -> {
            try {
                write(table);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Takes the line that starts at an offset of the file, without its line end. */
    public void add(long offset, byte[] line, int length) throws IOException {
        int start = starts[count];
        if (start + length >= lines.length) {
            lines = Arrays.copyOf(lines, start + length + 1);
        }
        System.arraycopy(line, 0, lines, start, length);
        lines[start + length] = '\n';
        offsets[count] = offset;
        starts[++count] = start + length + 1;
        if (count == BATCH_LINES || start + length >= BATCH_BYTES) {
            mapBatch();
        }
    }

    /** Reads a range of whole lines straight from the file. This is only for a program that takes no positions. */
    public void read(Input input, long start, long end) throws IOException {
        kernel.read(List.of("lines"), input, start, end, (offset, line) -> refuse(offset, line, 0, line.length));
    }

    /** Call after the last line. */
    public void finish() throws IOException {
        mapBatch();
        write(kernel.takeTable());
    }

    private void mapBatch() throws IOException {
        if (program.positions() == Program.Positions.NONE) {
            kernel.read(List.of("lines"), Input.of(ByteBuffer.wrap(lines)), 0, starts[count],
                (start, record) -> refuse(Arrays.binarySearch(starts, 0, count, (int) start)));
        } else {
            Marshal records = new Marshal();
            records.head('[', count);
            for (int line = 0; line < count; line++) {
                records.head('(', 2);
                records.value(position++).text(lines, starts[line], length(line));
            }
            kernel.read(List.of("values", program.map.layout), Input.of(ByteBuffer.wrap(records.toByteArray())), 0,
                records.size(), (line, record) -> refuse((int) line));
        }
        count = 0;
    }

    private int length(int line) {
        return starts[line + 1] - starts[line] - 1;
    }

    private void refuse(int line) throws IOException {
        refuse(offsets[line], lines, starts[line], length(line));
    }

    private void refuse(long offset, byte[] bytes, int start, int length) throws IOException {
        String text = new String(bytes, start, Math.min(length, SHOWN_BYTES), StandardCharsets.UTF_8).stripTrailing();
        throw new RecordException(Rows.cell(file + ", at byte " + offset + ": the line '" + text + "'"));
    }

    private void write(Table table) throws IOException {
        if (keyed) {
            table.forEachEntry(this::write);
        } else {
            write(null, table.save());
        }
    }

    /** Equal keys share their bytes, which do not tell 1.0 from 1. So the value has the key again. */
    private void write(Object key, Object saved) throws IOException {
        sink.accept(Keys.encode(key), Cbor.encode(Arrays.asList(key, saved)));
    }
}
