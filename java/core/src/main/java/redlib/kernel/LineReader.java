package redlib.kernel;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import redlib.runtime.Memory;
import redlib.runtime.Utf8;
import redlib.runtime.View;
import redlib.runtime.Words;

/** Lines of UTF-8, ended by LF, CRLF or CR. A record is the text, or the tuple of a path and the text. */
final class LineReader implements Reader {
    private static final int BLOCK = 1 << 17;
    private static final int BATCH = 512;
    private static final long LF = Words.repeat('\n');
    private static final long CR = Words.repeat('\r');

    /** Java leaves a longer line to Python, which holds the limit on a record's length and words the refusal. */
    private static final int MAX_BLOCK = 1 << 28;

    private final String path;
    private final int[] ends = new int[BATCH + 80];
    private final long[] records = new long[ends.length];

    private long pathText;
    private int lineCount;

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
        memory.separators.cover(0);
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
        boolean valid = Utf8.isValid(memory.bytes, View.start(block), blockEnd);
        long floor = memory.mark();
        memory.separators.cover(block);
        for (int start = View.start(block); start < blockEnd; memory.release(floor)) {
            findLines(memory.bytes, start, blockEnd, valid ? BATCH : 1);
            boolean readable = valid || Utf8.isValid(memory.bytes, start, ends[0]);
            if (path != null) {
                pairWithPath(memory);
            }
            int next = readable ? mapper.map(records, 0, lineCount) : 0;
            for (; next < lineCount; next = mapper.map(records, next + 1, lineCount)) {
                int lineStart = next == 0 ? start : ends[next - 1];
                byte[] line = Arrays.copyOfRange(memory.bytes, lineStart, ends[next]);
                handBacks.add(position + lineStart - View.start(block), line);
            }
            start = ends[lineCount - 1];
        }
    }

    /** Finds from one to {@code most} lines: their views go to records, and the starts of the next ones to ends. */
    private void findLines(byte[] bytes, int start, int end, int most) {
        boolean plain = findEnds(bytes, start, end, most);
        int count = Math.min(lineCount, most);
        while (count > 0 && ends[count - 1] > end) {
            count--;
        }
        int lineStart = start;
        if (plain) {
            for (int line = 0; line < count; line++) {
                records[line] = View.between(lineStart, ends[line] - 1);
                lineStart = ends[line];
            }
        } else {
            for (int line = 0; line < count; line++) {
                int textEnd = ends[line] - 1;
                boolean crlf = textEnd > lineStart && bytes[textEnd - 1] == '\r';
                records[line] = View.between(lineStart, crlf ? textEnd - 1 : textEnd);
                lineStart = ends[line];
            }
        }
        if (count == 0) {
            records[0] = View.between(start, end);
            ends[count++] = end;
        }
        lineCount = count;
    }

    /** Fills ends, with stray ones past {@code end} at worst, and tells whether it met no CR. */
    private boolean findEnds(byte[] bytes, int start, int end, int most) {
        // What lies past the block must not turn its last CR into half of a CRLF.
        bytes[end] = 0;
        int count = 0;
        long anyReturn = 0;
        for (int at = start; at < end && count < most; at += 64) {
            long bits = 0;
            long returns = 0;
            for (int offset = 0; offset < 64; offset += 8) {
                long word = Words.get(bytes, at + offset);
                bits |= Words.pack(Words.equal(word, LF)) << offset;
                returns |= (word ^ CR) - Words.ONES & ~word;
            }
            if ((returns & Words.FLAGS) != 0) {
                anyReturn = 1;
                long beforeFeed = bits >>> 1 | (bytes[at + 64] == '\n' ? Long.MIN_VALUE : 0);
                bits |= (Words.find32(bytes, at, CR) | Words.find32(bytes, at + 32, CR) << 32) & ~beforeFeed;
            }
            count = addEnds(bits, at + 1, count);
        }
        lineCount = count;
        return anyReturn == 0;
    }

    /** Writes six at a time whether or not there are as many, since a loop over the exact number mispredicts. */
    private int addEnds(long found, int base, int count) {
        int[] into = ends;
        long bits = found;
        int next = count;
        do {
            for (int i = 0; i < 6; i++) {
                into[next + i] = base + Long.numberOfTrailingZeros(bits);
                bits &= bits - 1;
            }
            next += 6;
        } while (bits != 0);
        return count + Long.bitCount(found);
    }

    private void pairWithPath(Memory memory) {
        for (int line = 0; line < lineCount; line++) {
            int at = memory.reserveCells(2);
            memory.cells[at] = pathText;
            memory.cells[at + 1] = records[line];
            records[line] = memory.takeCells(at + 2);
        }
    }
}
