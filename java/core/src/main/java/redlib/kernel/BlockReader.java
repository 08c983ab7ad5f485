package redlib.kernel;

import java.io.IOException;
import java.util.Arrays;
import redlib.runtime.Memory;
import redlib.runtime.View;

/** Reads text a block at a time, for formats that skip blank lines and find their records as they parse. */
abstract class BlockReader implements Reader {
    private static final int BLOCK = 1 << 17;
    private static final int MAX_RECORD = 64 << 20;

    /**
     * Maps the whole records at the start of a block, and gives their length. An index in the memory's bytes, plus
     * {@code origin}, is a position in the input.
     *
     * <p>The block is whole lines, with an LF before it and a zero after. It may start or end between a CR and its LF.
     */
    abstract int mapBlock(long block, long origin, Mapper mapper, HandBacks handBacks) throws IOException;

    @Override
    public final void read(Input input, long start, long end, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        long floor = memory.mark();
        int size = BLOCK;
        for (long position = start; position < end; memory.release(floor)) {
            int length = (int) Math.min(size, end - position);
            boolean last = position + length == end;
            long block = load(input, position, length, last, memory);
            int used = mapBlock(block, position - View.start(block), mapper, handBacks);
            if (last && used < length) {
                // Such as a CSV row whose quote is never closed.
                int at = View.start(block);
                handBacks.add(position + used, Arrays.copyOfRange(memory.bytes, at + used, at + length));
            } else if (used == 0 && size > MAX_RECORD) {
                throw new IOException("the record at byte " + position + " is longer than 64 MiB");
            }
            position += last ? length : used;
            size = used > 0 ? BLOCK : Math.min(2 * size, MAX_RECORD + 2);
        }
    }

    static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    private static long load(Input input, long position, int length, boolean last, Memory memory) throws IOException {
        int start = memory.reserveBytes(length + 3) + 1;
        byte[] bytes = memory.bytes;
        bytes[start - 1] = '\n';
        input.readFully(position, bytes, start, length);
        int end = start + length;
        if (last && !isLineEnd(bytes[end - 1])) {
            bytes[end++] = '\n';
        }
        while (!isLineEnd(bytes[end - 1])) {
            end--;
        }
        bytes[end] = 0;
        memory.takeBytes(end + 1);
        return View.between(start, end);
    }
}
