package redlib.kernel;

import java.util.Arrays;

/**
 * Numbers keys from 1, in the order in which they are first seen. The same key under two parents is two keys.
 *
 * <p>Keys lie in one array by slot, so frequent ones share cache lines, and an open-addressed index points into it.
 * A batch is looked up in passes without branches, so the processor overlaps their cache misses and mispredicts none.
 */
final class KeyTable {
    /** A key's words: low, high, and its parent's slot beneath its offset in {@link #apart}. */
    private static final int WORDS = 3;
    private static final int MAX_KEYS = 1 << 28;
    private static final int PROBE_PASSES = 4;

    private long[] keys = new long[WORDS * 16];
    private long[] apart = new long[0];
    private int apartSize;
    private int size = 1;

    private int[] index = new int[256];
    private int shift = Integer.numberOfLeadingZeros(index.length - 1);

    private int[] hashes = new int[0];
    private int[] unsettled = new int[0];
    private int[] absent = new int[0];
    private int absentCount;

    KeyTable() {
        // Slot 0 is the index's mark for "empty", so it must match no key.
        keys[1] = KeyWords.NO_KEY;
    }

    /** One more than the last slot. */
    int size() {
        return size;
    }

    long weight() {
        return (long) Long.BYTES * keys.length + (long) Long.BYTES * apart.length + (long) Integer.BYTES * index.length;
    }

    int parent(int slot) {
        return (int) keys[WORDS * slot + 2];
    }

    long low(int slot) {
        return keys[WORDS * slot];
    }

    long high(int slot) {
        return keys[WORDS * slot + 1];
    }

    Object value(int slot) {
        return KeyWords.value(low(slot), high(slot), apart, offset(slot));
    }

    byte[] bytes(int slot, byte[] into) {
        return KeyWords.bytes(low(slot), high(slot), apart, offset(slot), into);
    }

    private int offset(int slot) {
        return (int) (keys[WORDS * slot + 2] >>> 32);
    }

    /** Gives our slot for each of another table's, whose parents are renumbered as given, adding new keys. */
    int[] findAll(KeyTable other, int[] parentOf) {
        int[] found = new int[other.size];
        KeyVector batch = new KeyVector();
        int[] parents = new int[Vector.INITIAL_ROWS];
        int[] slots = new int[Vector.INITIAL_ROWS];
        int slot = 1;
        while (slot < other.size) {
            int rows = 0;
            for (batch.clear(); slot < other.size && rows < slots.length && !batch.isCrowded(); slot++) {
                parents[rows] = parentOf[other.parent(slot)];
                batch.setWords(rows++, other.low(slot), other.high(slot), other.apart, other.offset(slot));
            }
            find(parents, batch, 0, rows, slots);
            System.arraycopy(slots, 0, found, slot - rows, rows);
        }
        return found;
    }

    /** Sets the slot of each row's key, adding the keys that are new. */
    void find(int[] parents, KeyVector batch, int from, int to, int[] slots) {
        if (hashes.length < to) {
            hashes = new int[Math.max(to, 2 * hashes.length)];
            unsettled = new int[hashes.length];
            absent = new int[hashes.length];
        }
        hash(parents, batch, from, to, slots);
        int count = compare(parents, batch, from, to, slots);
        absentCount = 0;
        for (int distance = 1; count > 16 && distance <= PROBE_PASSES; distance++) {
            count = probe(parents, batch, step(count, distance, slots), slots);
        }
        System.arraycopy(unsettled, 0, absent, absentCount, count);
        for (int i = 0; i < absentCount + count; i++) {
            int row = absent[i];
            slots[row] = findOrAdd(parents[row], batch, row);
        }
        if (batch.apartSize > 0) {
            verifyLongKeys(parents, batch, from, to, slots);
        }
    }

    private void hash(int[] parents, KeyVector batch, int from, int to, int[] slots) {
        long[] lows = batch.lows;
        long[] highs = batch.highs;
        int[] hashOfRow = hashes;
        int[] slotAt = index;
        int unused = shift;
        for (int row = from; row < to; row++) {
            int hash = hash(lows[row], highs[row], parents[row]);
            hashOfRow[row] = hash;
            slots[row] = slotAt[hash >>> unused];
        }
    }

    private static int hash(long low, long high, int parent) {
        long mixed = (low ^ low >>> 29) * 0x9E3779B97F4A7C15L + (high + parent);
        return (int) ((mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L >>> 32);
    }

    /** Lists the rows whose slot holds another key or none. */
    private int compare(int[] parents, KeyVector batch, int from, int to, int[] slots) {
        long[] lows = batch.lows;
        long[] highs = batch.highs;
        long[] known = keys;
        int[] rows = unsettled;
        int count = 0;
        for (int row = from; row < to; row++) {
            rows[count] = row;
            count += differs(known, slots[row], lows[row], highs[row], parents[row]);
        }
        return count;
    }

    /** Moves each unsettled row on to its next place in the index, or to the absent ones if its place was empty. */
    private int step(int count, int distance, int[] slots) {
        int[] rows = unsettled;
        int mask = index.length - 1;
        int kept = 0;
        int gone = absentCount;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int taken = -slots[row] >>> 31;
            rows[kept] = row;
            absent[gone] = row;
            kept += taken;
            gone += 1 - taken;
            slots[row] = index[(hashes[row] >>> shift) + distance & mask];
        }
        absentCount = gone;
        return kept;
    }

    private int probe(int[] parents, KeyVector batch, int count, int[] slots) {
        int[] rows = unsettled;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += differs(keys, slots[row], batch.lows[row], batch.highs[row], parents[row]);
        }
        return kept;
    }

    /** Is 1 or 0. Long keys are compared by their hash and length only. */
    private static int differs(long[] known, int slot, long low, long high, int parent) {
        int at = WORDS * slot;
        long difference = known[at] ^ low | known[at + 1] ^ high | (int) known[at + 2] ^ parent;
        return (int) ((difference | -difference) >>> 63);
    }

    private void verifyLongKeys(int[] parents, KeyVector batch, int from, int to, int[] slots) {
        long[] highs = batch.highs;
        int[] rows = unsettled;
        int count = 0;
        for (int row = from; row < to; row++) {
            rows[count] = row;
            count += (int) (highs[row] >>> 63);
        }
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            if (!sameWords(slots[row], batch, row)) {
                slots[row] = findOrAdd(parents[row], batch, row);
            }
        }
    }

    private boolean sameWords(int slot, KeyVector batch, int row) {
        int ours = offset(slot);
        int theirs = batch.offsets[row];
        long difference = 0;
        for (int word = KeyWords.wordCount(batch.highs[row]) - 1; word >= 0; word--) {
            difference |= apart[ours + word] ^ batch.apart[theirs + word];
        }
        return difference == 0;
    }

    private int findOrAdd(int parent, KeyVector batch, int row) {
        long low = batch.lows[row];
        long high = batch.highs[row];
        int mask = index.length - 1;
        for (int at = hashes[row] >>> shift; ; at = at + 1 & mask) {
            int slot = index[at];
            if (slot == 0) {
                return add(at, parent, batch, row);
            }
            if (differs(keys, slot, low, high, parent) == 0 && (high >= 0 || sameWords(slot, batch, row))) {
                return slot;
            }
        }
    }

    private int add(int at, int parent, KeyVector batch, int row) {
        if (size == MAX_KEYS) {
            throw new OutOfMemoryError("more than " + MAX_KEYS + " keys");
        }
        int slot = size++;
        if (WORDS * size > keys.length) {
            keys = Arrays.copyOf(keys, 2 * keys.length);
        }
        long high = batch.highs[row];
        keys[WORDS * slot] = batch.lows[row];
        keys[WORDS * slot + 1] = high;
        keys[WORDS * slot + 2] = (long) apartSize << 32 | parent;
        if (high < 0) {
            keepApart(batch.apart, batch.offsets[row], KeyWords.wordCount(high));
        }
        index[at] = slot;
        // A sparse index makes nearly every first probe hit. A large one must not outweigh its keys.
        if (size > index.length >>> (index.length < 1 << 16 ? 5 : index.length < 1 << 20 ? 3 : 2)
            && index.length < 1 << 30) {
            growIndex();
        }
        return slot;
    }

    private void keepApart(long[] words, int offset, int count) {
        if (count > apart.length - apartSize) {
            long wanted = 2L * apartSize + count;
            if (wanted >= Integer.MAX_VALUE) {
                throw new OutOfMemoryError("the keys take more than 8 GB");
            }
            apart = Arrays.copyOf(apart, (int) wanted);
        }
        System.arraycopy(words, offset, apart, apartSize, count);
        apartSize += count;
    }

    private void growIndex() {
        int[] grown = new int[2 * index.length];
        shift--;
        for (int slot = 1; slot < size; slot++) {
            int at = hash(low(slot), high(slot), parent(slot)) >>> shift;
            while (grown[at] != 0) {
                at = at + 1 & grown.length - 1;
            }
            grown[at] = slot;
        }
        index = grown;
    }
}
