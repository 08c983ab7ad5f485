package redlib.runtime;

/**
 * Python's {@code text.split(separator, maxSplit)} with no list, for a mapper that only counts the fields or takes
 * some of them.
 *
 * <p>The "cuts" of a short text are a bit at the end of each field. Otherwise they are negative: the complement of a
 * view with a cell for where each field starts, and one more after it.
 */
public final class Fields {
    /** Up to here, stepping through bits is quicker than writing cells. */
    private static final int FEW = 12;

    private Fields() {
    }

    /** Cuts a text so that its fields can be counted, and the first {@code wanted} taken. */
    public static long cut(Memory memory, long text, long separator, long maxSplit, long wanted) {
        if (wanted > FEW || maxSplit > FEW || View.length(text) > Bitmap.REACH
            || !memory.separators.has(text, separator)) {
            return ~starts(memory, text, separator, maxSplit, wanted);
        }
        long found = memory.separators.bitmap.find(View.start(text), View.length(text));
        long unused = maxSplit < 0 ? 0 : found;
        for (int i = 0; i < maxSplit; i++) {
            unused &= unused - 1;
        }
        return found ^ unused | 1L << View.length(text);
    }

    public static long count(Memory memory, long cuts) {
        return cuts < 0 ? View.length(~cuts) : Long.bitCount(cuts);
    }

    /** The field at a position that is known to be there. */
    public static long at(Memory memory, long text, long separator, long cuts, long position) {
        if (cuts < 0) {
            int cell = View.start(~cuts) + (int) position;
            return View.between((int) memory.cells[cell], (int) memory.cells[cell + 1] - View.length(separator));
        }
        long ends = cuts;
        long start = 0;
        for (int i = 0; i < (int) position; i++) {
            start = Long.numberOfTrailingZeros(ends) + 1L;
            ends &= ends - 1;
        }
        return (text >>> 32) + start << 32 | Long.numberOfTrailingZeros(ends) - start;
    }

    /** Python's {@code fields[index]}. */
    public static long get(Memory memory, long text, long separator, long cuts, long index) {
        return at(memory, text, separator, cuts, Sequences.position(View.of(0, (int) count(memory, cuts)), index));
    }

    static long starts(Memory memory, long text, long separator, long maxSplit, long wanted) {
        int most = maxSplit < 0 ? Integer.MAX_VALUE : (int) Math.min(maxSplit, Integer.MAX_VALUE);
        int first = memory.reserveCells(0);
        memory.cells[first] = View.start(text);
        int count = View.length(separator) == 1
            ? Math.min(most, addAfterByte(memory, text, separator, most, wanted))
            : addAfterText(memory, text, separator, most);
        memory.cells[first + count + 1] = View.end(text) + View.length(separator);
        memory.cellTop = first + count + 2;
        return View.of(first, count + 1);
    }

    /** Writes the starts of the wanted fields after the first, and counts separators, perhaps past {@code most}. */
    private static int addAfterByte(Memory memory, long text, long separator, int most, long wanted) {
        boolean marked = memory.separators.has(text, separator);
        int step = marked ? Bitmap.REACH : 32;
        int count = 0;
        for (int at = View.start(text), left = View.length(text); left > 0 && count < most; at += step, left -= step) {
            int length = Math.min(step, left);
            long ends = marked ? memory.separators.bitmap.find(at, length)
                : Words.find(memory.bytes, at, length, memory.bytes[View.start(separator)]);
            // The memory's slack has room for the cells of one step.
            int first = memory.reserveCells(count);
            long[] cells = memory.cells;
            int next = count;
            count += Long.bitCount(ends);
            // Four at a time whether or not there are as many, since a loop over the exact number mispredicts.
            for (; next < count && next < wanted; next += 4) {
                for (int i = 1; i <= 4; i++) {
                    cells[first + next + i] = at + 1L + Long.numberOfTrailingZeros(ends);
                    ends &= ends - 1;
                }
            }
        }
        return count;
    }

    private static int addAfterText(Memory memory, long text, long separator, int most) {
        Texts.requireSeparator(separator);
        int count = 0;
        for (int at = View.start(text); count < most; count++) {
            int found = Texts.search(memory.bytes, at, View.end(text), separator);
            if (found < 0) {
                break;
            }
            at = found + View.length(separator);
            int first = memory.reserveCells(count);
            memory.cells[first + count + 1] = at;
        }
        return count;
    }
}
