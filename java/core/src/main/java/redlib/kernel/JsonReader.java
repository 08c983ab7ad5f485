package redlib.kernel;

import java.io.IOException;
import java.util.Arrays;
import redlib.runtime.JsonParser;
import redlib.runtime.Layout;
import redlib.runtime.Memory;
import redlib.runtime.Unusual;
import redlib.runtime.View;

/** JSON Lines in UTF-8. A record is a line's value, in the layout that the mapper expects. */
final class JsonReader extends BlockReader {
    private static final int BATCH = 512;

    private final Layout layout;
    private final long[] records = new long[BATCH];
    private final int[] starts = new int[BATCH];

    JsonReader(Object layout) {
        this.layout = Layout.of(layout);
    }

    @Override
    int mapBlock(long block, long origin, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        int at = View.start(block);
        int end = View.end(block);
        JsonParser parser = new JsonParser(memory, layout);
        for (long floor = memory.mark(); at < end; memory.release(floor)) {
            int count = 0;
            boolean odd = false;
            try {
                while (count < BATCH && at < end) {
                    if (!isLineEnd(memory.bytes[at])) {
                        records[count] = parser.line(at);
                        starts[count++] = at;
                        at = parser.position();
                    }
                    at++;
                }
            } catch (Unusual unusual) {
                odd = true;
            }
            for (int next = mapper.map(records, 0, count); next < count; next = mapper.map(records, next + 1, count)) {
                handBack(memory.bytes, starts[next], origin, handBacks);
            }
            if (odd) {
                at = handBack(memory.bytes, at, origin, handBacks);
            }
        }
        return View.length(block);
    }

    private static int handBack(byte[] bytes, int start, long origin, HandBacks handBacks) throws IOException {
        int end = nextLine(bytes, start);
        handBacks.add(origin + start, Arrays.copyOfRange(bytes, start, end));
        return end;
    }

    private static int nextLine(byte[] bytes, int start) {
        int at = start;
        while (!isLineEnd(bytes[at])) {
            at++;
        }
        return at + 1;
    }
}
