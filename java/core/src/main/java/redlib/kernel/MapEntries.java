package redlib.kernel;

/** The keys of a {@link KeyTable}, grouped by parent for reading out. */
final class MapEntries {
    private final KeyTable keys;
    private final int parentCount;
    private final int[] starts;
    private final int[] slots;

    private Pickle pickle;
    /** For each slot, a number that it shares with the same key under other parents. */
    private int[] keyNumbers;
    /** For each key number, its place in the pickle's memo once it has been written, or 0. */
    private int[] memos;
    private byte[] scratch = new byte[0];

    MapEntries(KeyTable keys, int parentCount) {
        this.keys = keys;
        this.parentCount = parentCount;
        starts = new int[parentCount + 2];
        slots = new int[keys.size() - 1];
        for (int slot = 1; slot < keys.size(); slot++) {
            starts[keys.parent(slot) + 2]++;
        }
        for (int i = 2; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
        for (int slot = 1; slot < keys.size(); slot++) {
            slots[starts[keys.parent(slot) + 1]++] = slot;
        }
    }

    /** Where a parent's entries start, which is where those of the one before end. */
    int start(int parent) {
        return starts[parent];
    }

    int slot(int entry) {
        return slots[entry];
    }

    /** Writes a key. Python then makes and hashes it once, however many inner maps hold it. */
    void writeKey(int slot, Pickle out) {
        if (parentCount == 1) {
            spell(slot, out);
            return;
        }
        if (out != pickle) {
            KeyTable distinct = new KeyTable();
            keyNumbers = distinct.findAll(keys, new int[parentCount]);
            memos = new int[distinct.size()];
            pickle = out;
        }
        if (memos[keyNumbers[slot]] == 0) {
            spell(slot, out);
            memos[keyNumbers[slot]] = out.remember();
        } else {
            out.recall(memos[keyNumbers[slot]]);
        }
    }

    private void spell(int slot, Pickle out) {
        long high = keys.high(slot);
        if (high == KeyWords.INTEGER) {
            out.integer(keys.low(slot));
        } else if (KeyWords.isText(high)) {
            scratch = keys.bytes(slot, scratch);
            out.text(scratch, KeyWords.byteCount(high));
        } else {
            out.key(keys.value(slot));
        }
    }
}
