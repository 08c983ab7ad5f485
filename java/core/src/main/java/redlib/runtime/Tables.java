package redlib.runtime;

import java.util.Arrays;

/**
 * Dicts and sets, in the order of insertion. One is the address of two cells: the view of its keys, and their capacity.
 *
 * <p>As many cells for values follow those for keys, and then twice as many open-addressed slots. A slot in use has the
 * top half of a key's hash above its position plus one.
 */
public final class Tables {
    private static final int FIRST_CAPACITY = 4;
    private static final long TOP_HALF = -1L << 32;

    private Tables() {
    }

    public static long empty(Memory memory) {
        int table = View.start(Sequences.allocate(memory, 2));
        allocate(memory, table, FIRST_CAPACITY);
        return table;
    }

    /** The keys, until the table next changes. */
    public static long keys(Memory memory, long table) {
        return memory.cells[(int) table];
    }

    /** The values, until the table next changes. */
    public static long values(Memory memory, long table) {
        return keys(memory, table) + View.of(capacity(memory, table), 0);
    }

    /** The position of a key, or -1. */
    public static long find(Memory memory, long table, Layout layout, long key) {
        int slot = slotOf(memory, table, layout, key, Comparing.hash(memory, layout, key));
        return (int) memory.cells[slot] - 1;
    }

    /** Python's {@code table[key]}. */
    public static long get(Memory memory, long table, Layout layout, long key) {
        long position = find(memory, table, layout, key);
        if (position < 0) {
            throw Raised.KEY_ERROR;
        }
        return Sequences.at(memory, values(memory, table), position);
    }

    public static void put(Memory memory, long table, Layout layout, long key, long value) {
        int position = add(memory, table, layout, key);
        Sequences.with(memory, values(memory, table), position, value);
    }

    /** Adds a key unless it is there, and gives its position. */
    public static int add(Memory memory, long table, Layout layout, long key) {
        if (View.length(keys(memory, table)) == capacity(memory, table)) {
            grow(memory, (int) table);
        }
        long hash = Comparing.hash(memory, layout, key);
        int slot = slotOf(memory, table, layout, key, hash);
        long[] cells = memory.cells;
        if (cells[slot] == 0) {
            cells[View.end(cells[(int) table])] = key;
            cells[slot] = hash & TOP_HALF | View.length(++cells[(int) table]);
        }
        return (int) cells[slot] - 1;
    }

    /** The address of a key's slot, or of the free one where it belongs. */
    private static int slotOf(Memory memory, long table, Layout layout, long key, long hash) {
        long[] cells = memory.cells;
        int keys = View.start(keys(memory, table));
        int size = 2 * capacity(memory, table);
        for (int slot = home(hash, size); ; slot = slot + 1 & size - 1) {
            long entry = cells[keys + size + slot];
            if (entry == 0 || ((entry ^ hash) & TOP_HALF) == 0
                && Comparing.equal(memory, layout, cells[keys + (int) entry - 1], key)) {
                return keys + size + slot;
            }
        }
    }

    private static void grow(Memory memory, int table) {
        int old = View.start(keys(memory, table));
        int count = capacity(memory, table);
        int keys = allocate(memory, table, 2 * count);
        int size = 4 * count;
        long[] cells = memory.cells;
        cells[table] += count;
        System.arraycopy(cells, old, cells, keys, count);
        System.arraycopy(cells, old + count, cells, keys + 2 * count, count);
        for (int at = old + 2 * count; at < old + 4 * count; at++) {
            if (cells[at] != 0) {
                int slot = home(cells[at], size);
                while (cells[keys + size + slot] != 0) {
                    slot = slot + 1 & size - 1;
                }
                cells[keys + size + slot] = cells[at];
            }
        }
    }

    private static int allocate(Memory memory, int table, int capacity) {
        int keys = View.start(Sequences.allocate(memory, 4 * capacity));
        Arrays.fill(memory.cells, keys + 2 * capacity, keys + 4 * capacity, 0);
        memory.cells[table] = View.of(keys, 0);
        memory.cells[table + 1] = capacity;
        return keys;
    }

    private static int capacity(Memory memory, long table) {
        return (int) memory.cells[(int) table + 1];
    }

    private static int home(long hash, int size) {
        return (int) ((hash >>> 32) * size >>> 32);
    }
}
