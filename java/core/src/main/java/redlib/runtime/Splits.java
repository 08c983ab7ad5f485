package redlib.runtime;

import java.util.Arrays;

/** Python's {@code str.split}. Each method gives a list of views; a negative {@code maxSplit} is no limit. */
public final class Splits {
    /** All but what {@code str.isspace} accepts, as first and last code points. */
    static final CharClass NOT_SPACE = new CharClass(new int[] {
        0x00, 0x08, 0x0E, 0x1B, 0x21, 0x84, 0x86, 0x9F, 0xA1, 0x167F, 0x1681, 0x1FFF, 0x200B, 0x2027, 0x202A, 0x202E,
        0x2030, 0x205E, 0x2060, 0x2FFF, 0x3001, CharClass.LIMIT - 1,
    });

    private Splits() {
    }

    public static long onByte(Memory memory, long text, int separator) {
        if (View.length(text) > Bitmap.REACH || !memory.separators.has(text, separator)) {
            return onByteInSteps(memory, text, separator);
        }
        int top = memory.reserveCells(0);
        long[] cells = memory.cells;
        long rest = text;
        // Each field is the start of what is left, so the loop carries one view and the bits that belong to it.
        long found = memory.separators.bitmap.find(View.start(text), View.length(text));
        while (found != 0) {
            int length = Long.numberOfTrailingZeros(found);
            long field = rest >>> 32 << 32 | length;
            cells[top++] = field;
            rest = after(rest, field);
            found >>>= length + 1;
        }
        cells[top] = rest;
        return memory.takeCells(top + 1);
    }

    private static long onByteInSteps(Memory memory, long text, int separator) {
        boolean marked = memory.separators.has(text, separator);
        int field = View.start(text);
        int end = View.end(text);
        int top = memory.cellTop;
        int at = field;
        do {
            // The memory's slack has room for the cells of one step.
            memory.reserveCells(top - memory.cellTop);
            long[] cells = memory.cells;
            int count = Math.min(marked ? Bitmap.REACH : 32, end - at);
            long found = marked ? memory.separators.bitmap.find(at, count) : search(memory.bytes, at, count, separator);
            for (; found != 0; found &= found - 1) {
                int next = at + Long.numberOfTrailingZeros(found);
                cells[top++] = View.between(field, next);
                field = next + 1;
            }
            at += count;
        } while (at < end);
        memory.cells[top] = View.between(field, end);
        return memory.takeCells(top + 1);
    }

    /** The text before a separator that must be there. With {@link #after} and {@link #last} it unpacks a split. */
    public static long first(Memory memory, long text, int separator) {
        long found = memory.separators.has(text, separator)
            ? memory.separators.bitmap.find(View.start(text), Math.min(View.length(text), Bitmap.REACH)) : 0;
        int length = found != 0 ? Long.numberOfTrailingZeros(found) : lengthBefore(memory, text, separator);
        if (length == View.length(text)) {
            throw Raised.VALUE_ERROR;
        }
        return text >>> 32 << 32 | length;
    }

    /** What follows a text's first field and its separator. */
    public static long after(long text, long field) {
        long skipped = View.length(field) + 1;
        return text + (skipped << 32) - skipped;
    }

    /** The text as the last field: it must not hold the separator. */
    public static long last(Memory memory, long text, int separator) {
        if (View.length(text) <= Bitmap.REACH && memory.separators.has(text, separator)
            ? memory.separators.bitmap.find(View.start(text), View.length(text)) != 0
            : lengthBefore(memory, text, separator) != View.length(text)) {
            throw Raised.VALUE_ERROR;
        }
        return text;
    }

    private static int lengthBefore(Memory memory, long text, int separator) {
        int length = View.length(text);
        int done = 0;
        while (done < length) {
            int count = Math.min(32, length - done);
            long found = search(memory.bytes, View.start(text) + done, count, separator);
            if (found != 0) {
                return done + Long.numberOfTrailingZeros(found);
            }
            done += count;
        }
        return length;
    }

    private static long search(byte[] bytes, int at, int count, int separator) {
        return Words.find32(bytes, at, Words.repeat(separator)) & ~(-1L << count);
    }

    public static long on(Memory memory, long text, long separator, long maxSplit) {
        int width = View.length(separator);
        if (width == 0) {
            throw Raised.VALUE_ERROR;
        }
        byte[] bytes = memory.bytes;
        int first = memory.cellTop;
        int field = View.start(text);
        int lastStart = View.end(text) - width;
        long left = maxSplit;
        for (int at = field; at <= lastStart && left != 0; at += 32) {
            long found = search(bytes, at, Math.min(32, lastStart + 1 - at), bytes[View.start(separator)]);
            for (; found != 0 && left != 0; found &= found - 1) {
                int next = at + Long.numberOfTrailingZeros(found);
                if (next >= field
                    && Arrays.equals(bytes, next, next + width, bytes, View.start(separator), View.end(separator))) {
                    memory.pushCell(View.between(field, next));
                    field = next + width;
                    left--;
                }
            }
        }
        memory.pushCell(View.between(field, View.end(text)));
        return View.between(first, memory.cellTop);
    }

    public static long onWhitespace(Memory memory, long text, long maxSplit) {
        long words = NOT_SPACE.runs(memory, text, NOT_SPACE);
        if (maxSplit < 0 || maxSplit >= View.length(words)) {
            return words;
        }
        int last = View.start(words) + (int) maxSplit;
        memory.cells[last] = View.between(View.start(memory.cells[last]), View.end(text));
        return View.between(View.start(words), last + 1);
    }
}
