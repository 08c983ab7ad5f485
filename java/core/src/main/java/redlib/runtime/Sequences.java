package redlib.runtime;

/** Tuples, and lists whose length does not change: views of cells. */
public final class Sequences {
    private Sequences() {
    }

    /** Takes cells that are yet to be {@linkplain #with filled}. */
    public static long allocate(Memory memory, int length) {
        return memory.takeCells(memory.reserveCells(length) + length);
    }

    /** Fills a cell, and gives the sequence. */
    public static long with(Memory memory, long sequence, int position, long item) {
        memory.cells[View.start(sequence) + position] = item;
        return sequence;
    }

    /** The item at a position that is known to be there. */
    public static long at(Memory memory, long sequence, long position) {
        return memory.cells[View.start(sequence) + (int) position];
    }

    /** Python's {@code sequence[index]}. */
    public static long get(Memory memory, long sequence, long index) {
        return at(memory, sequence, position(sequence, index));
    }

    public static void set(Memory memory, long sequence, long index, long item) {
        with(memory, sequence, position(sequence, index), item);
    }

    /** Checks the length of what is being unpacked. */
    public static void expect(long length, long wanted, boolean orMore) {
        if (orMore ? length < wanted : length != wanted) {
            throw Raised.VALUE_ERROR;
        }
    }

    /** Python's {@code sequence[start:stop]}, on the same cells. */
    public static long slice(long sequence, long start, long stop) {
        int from = clamp(start, View.length(sequence), 0);
        return View.of(View.start(sequence) + from, Math.max(0, clamp(stop, View.length(sequence), 0) - from));
    }

    /** Python's {@code sequence[start:stop:step]}. */
    public static long stride(Memory memory, long sequence, long start, long stop, long step) {
        int shift = step < 0 ? -1 : 0;
        int from = clamp(start, View.length(sequence), shift);
        int length = (int) Ints.rangeLength(from, clamp(stop, View.length(sequence), shift), step);
        long result = allocate(memory, length);
        for (int i = 0; i < length; i++) {
            with(memory, result, i, at(memory, sequence, from + i * step));
        }
        return result;
    }

    public static long copy(Memory memory, long sequence) {
        return repeat(memory, sequence, 1);
    }

    public static long concat(Memory memory, long first, long second) {
        long head = copy(memory, first);
        return View.between(View.start(head), View.end(copy(memory, second)));
    }

    public static long repeat(Memory memory, long sequence, long times) {
        int length = View.length(sequence);
        long result = allocate(memory, Ints.turns(Math.multiplyExact(times, length)));
        for (int at = View.start(result); at < View.end(result); at += length) {
            System.arraycopy(memory.cells, View.start(sequence), memory.cells, at, length);
        }
        return result;
    }

    static int position(long sequence, long index) {
        long position = index < 0 ? index + View.length(sequence) : index;
        if (position < 0 || position >= View.length(sequence)) {
            throw Raised.INDEX_ERROR;
        }
        return (int) position;
    }

    /** A slice's bound as a position. Going backward, the positions run from -1, which {@code shift} says. */
    private static int clamp(long bound, int length, int shift) {
        return (int) (bound < 0 ? Math.max(bound + length, shift) : Math.min(bound, length + shift));
    }
}
