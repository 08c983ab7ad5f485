package redlib.runtime;

/** Lists that change. One is the address of two cells: the view of its items, and how many they have room for. */
public final class Lists {
    private static final int FIRST_CAPACITY = 8;

    private Lists() {
    }

    public static long empty(Memory memory) {
        int list = View.start(Sequences.allocate(memory, 2 + FIRST_CAPACITY));
        memory.cells[list] = View.of(list + 2, 0);
        memory.cells[list + 1] = FIRST_CAPACITY;
        return list;
    }

    public static long of(Memory memory, long sequence) {
        long list = empty(memory);
        extend(memory, list, sequence);
        return list;
    }

    /** The items, until the list next changes. */
    public static long items(Memory memory, long list) {
        return memory.cells[(int) list];
    }

    public static void append(Memory memory, long list, long item) {
        int at = lengthen(memory, (int) list, 1);
        memory.cells[at] = item;
    }

    public static void extend(Memory memory, long list, long sequence) {
        int at = lengthen(memory, (int) list, View.length(sequence));
        System.arraycopy(memory.cells, View.start(sequence), memory.cells, at, View.length(sequence));
    }

    public static long pop(Memory memory, long list, long index) {
        long items = items(memory, list);
        int at = View.start(items) + Sequences.position(items, index);
        long item = memory.cells[at];
        System.arraycopy(memory.cells, at + 1, memory.cells, at, View.end(items) - at - 1);
        memory.cells[(int) list] = items - 1;
        return item;
    }

    /** Gives a list the items of a sequence in place of its own. */
    public static void replace(Memory memory, long list, long sequence) {
        memory.cells[(int) list] = View.of(View.start(items(memory, list)), 0);
        extend(memory, list, sequence);
    }

    /** Adds cells at the end, and gives the address of the first. */
    private static int lengthen(Memory memory, int list, int count) {
        long items = memory.cells[list];
        int length = View.length(items);
        if (count > memory.cells[list + 1] - length) {
            int capacity = Math.max(length + count, 2 * length);
            int start = View.start(Sequences.allocate(memory, capacity));
            System.arraycopy(memory.cells, View.start(items), memory.cells, start, length);
            items = View.of(start, length);
            memory.cells[list + 1] = capacity;
        }
        memory.cells[list] = items + count;
        return View.end(items);
    }
}
