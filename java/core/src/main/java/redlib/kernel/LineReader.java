package redlib.kernel;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import redlib.runtime.Bitmap;
import redlib.runtime.Memory;
import redlib.runtime.Utf8;
import redlib.runtime.View;

/** Lines of UTF-8, ended by LF, CRLF or CR. A record is the text, or the tuple of a path and the text. */
final class LineReader implements Reader {
    private static final int BLOCK = 1 << 16;
    private static final int BATCH = 512;

    /** Java leaves a longer line to Python, which holds the limit on a record's length and words the refusal. */
    private static final int MAX_BLOCK = 1 << 28;

    private final String path;
    private final int[] ends = new int[BATCH + 80];
    private final long[] records = new long[ends.length];
    private final Utf8 utf8 = new Utf8();
    private final Bitmap feeds = new Bitmap();
    private final Bitmap returns = new Bitmap();

    private long pathText;
    private boolean hasFeeds;
    private boolean hasReturns;

    LineReader(String path) {
        this.path = path;
    }

    @Override
    public void read(Input input, long start, long end, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        long empty = memory.mark();
        if (path != null) {
            pathText = memory.pushText(path.getBytes(StandardCharsets.UTF_8));
        }
        long floor = memory.mark();
        int size = BLOCK;
        for (long position = start; position < end; memory.release(floor)) {
            int length = (int) Math.min(size, end - position);
            int at = memory.reserveBytes(length);
            input.readFully(position, memory.bytes, at, length);
            int whole = position + length == end ? length : wholeLines(memory.bytes, at, length);
            if (whole > 0) {
                mapBlock(memory.takeBytes(at + whole), position, mapper, handBacks);
                position += whole;
                size = BLOCK;
            } else if (size < MAX_BLOCK) {
                size *= 2;
            } else {
                handBacks.add(position, Arrays.copyOfRange(memory.bytes, at, at + length));
                break;
            }
        }
        memory.separators.cover(memory.bytes, 0);
        memory.release(empty);
    }

    /** The length up to the last line end. A CR in the last byte is not one yet: an LF may follow. */
    private static int wholeLines(byte[] bytes, int start, int length) {
        int last = start + length - 1;
        if (bytes[last] == '\r') {
            last--;
        }
        while (last >= start && bytes[last] != '\n' && bytes[last] != '\r') {
            last--;
        }
        return last + 1 - start;
    }

    private void mapBlock(long block, long position, Mapper mapper, HandBacks handBacks) throws IOException {
        Memory memory = mapper.memory();
        int blockEnd = View.end(block);
        boolean valid = utf8.isValidBlock(memory.bytes, View.start(block), blockEnd);
        hasFeeds = feeds.mark(memory.bytes, block, '\n');
        hasReturns = returns.mark(memory.bytes, block, '\r');
        memory.separators.cover(memory.bytes, block);
        long floor = memory.mark();
        for (int start = View.start(block); start < blockEnd; memory.release(floor)) {
            int count = findLines(memory.bytes, start, blockEnd, valid ? BATCH : 1);
            boolean readable = valid || Utf8.isValid(memory.bytes, start, ends[0]);
            if (path != null) {
                pairWithPath(memory, count);
            }
            int next = readable ? mapper.map(records, 0, count) : 0;
            for (; next < count; next = mapper.map(records, next + 1, count)) {
                int lineStart = next == 0 ? start : ends[next - 1];
                byte[] line = Arrays.copyOfRange(memory.bytes, lineStart, ends[next]);
                handBacks.add(position + lineStart - View.start(block), line);
            }
            start = ends[count - 1];
        }
    }

    /** Finds from one to {@code most} lines: their views go to records, and the starts of the next ones to ends. */
    private int findLines(byte[] bytes, int start, int end, int most) {
        int count = Math.min(most, findEnds(start, end, most));
        if (count == 0) {
            records[0] = View.between(start, end);
            ends[0] = end;
            return 1;
        }
        int lineStart = start;
        for (int line = 0; line < count; line++) {
            records[line] = View.between(lineStart, ends[line] - 1);
            lineStart = ends[line];
        }
        for (int line = 0; hasReturns && line < count; line++) {
            if (View.length(records[line]) > 0 && bytes[View.end(records[line]) - 1] == '\r') {
                records[line]--;
            }
        }
        return count;
    }

    private int findEnds(int start, int end, int most) {
        int[] into = ends;
        int count = 0;
        long wanted = -1L << start;
        for (int at = start & ~63; at < end && count < most; at += 64) {
            long bits = lineEnds(at) & wanted;
            wanted = -1L;
            int found = count + Long.bitCount(bits);
            // Six at a time whether or not there are as many, since a loop over the exact number mispredicts.
            do {
                for (int i = 0; i < 6; i++) {
                    into[count + i] = at + 1 + Long.numberOfTrailingZeros(bits);
                    bits &= bits - 1;
                }
                count += 6;
            } while (bits != 0);
            count = found;
        }
        return count;
    }

    /** The last byte of each line end, among the 64 bytes from here. */
    private long lineEnds(int at) {
        long bits = hasFeeds ? feeds.word(at) : 0;
        if (!hasReturns) {
            return bits;
        }
        long beforeFeed = hasFeeds ? bits >>> 1 | feeds.word(at + 64) << 63 : 0;
        return bits | returns.word(at) & ~beforeFeed;
    }

    private void pairWithPath(Memory memory, int count) {
        for (int line = 0; line < count; line++) {
            int at = memory.reserveCells(2);
            memory.cells[at] = pathText;
            memory.cells[at + 1] = records[line];
            records[line] = memory.takeCells(at + 2);
        }
    }
}
