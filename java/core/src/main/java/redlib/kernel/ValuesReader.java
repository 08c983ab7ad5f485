package redlib.kernel;

import java.io.IOException;
import redlib.runtime.Layout;
import redlib.runtime.Memory;
import redlib.runtime.Unmarshal;
import redlib.runtime.Unusual;

/** A list of Python values, as {@code marshal} wrote it. A record is handed back by its index, with no bytes. */
final class ValuesReader implements Reader {
    private static final int BATCH = 512;
    private static final byte[] NO_BYTES = {};

    private final Layout layout;
    private final long[] records = new long[BATCH];

    ValuesReader(Object layout) {
        this.layout = Layout.of(layout);
    }

    @Override
    public void read(Input input, long start, long end, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        long empty = memory.mark();
        int length = Math.toIntExact(end - start);
        int at = memory.reserveBytes(length);
        input.readFully(start, memory.bytes, at, length);
        memory.takeBytes(at + length);
        long floor = memory.mark();
        Unmarshal values = new Unmarshal(memory, at);
        int total = values.listLength();
        for (int done = 0; done < total; memory.release(floor)) {
            int wanted = Math.min(BATCH, total - done);
            int count = 0;
            int unread = 0;
            try {
                for (; count < wanted; count++) {
                    records[count] = values.readOrSkip(layout);
                }
            } catch (Unusual unusual) {
                unread = 1;
            } catch (IllegalArgumentException | StackOverflowError lost) {
                // There is no telling where the next record starts.
                unread = total - done - count;
            }
            for (int next = mapper.map(records, 0, count); next < count; next = mapper.map(records, next + 1, count)) {
                handBacks.add(done + next, NO_BYTES);
            }
            for (done += count; unread > 0; unread--) {
                handBacks.add(done++, NO_BYTES);
            }
        }
        memory.release(empty);
    }
}
