package redlib.kernel;

import redlib.runtime.View;
import redlib.runtime.Words;

/**
 * A {@link KeyTable}'s passes for keys of 16 bytes or more.
 *
 * <p>A key is taken in steps of 16 bytes: the first, the last, and then those between, which may overlap the last. A
 * loop over one key's steps would mispredict its end, so a pass does one step for all the keys that have it.
 */
final class LongKeys {
    private static final int STEP = 16;

    private final KeyTable table;

    // For each long key in hand.
    private int[] rows = new int[0];
    private long[] views;
    private long[] hashes;
    private int[] found;
    private int[] offsets;
    private long[] differences;

    /** The keys that have the next step. */
    private int[] longer;

    LongKeys(KeyTable table) {
        this.table = table;
    }

    static int hash(byte[] bytes, long view) {
        long hash = hashEnds(bytes, view);
        for (int at = View.start(view) + STEP; at + STEP < View.end(view); at += STEP) {
            hash = mix(hash, bytes, at);
        }
        return (int) (hash >>> 32);
    }

    private static long hashEnds(byte[] bytes, long view) {
        return mix(mix(View.length(view), bytes, View.start(view)), bytes, View.end(view) - STEP);
    }

    private static long mix(long hash, byte[] bytes, int at) {
        long mixed = (Long.rotateLeft(hash, 29) ^ Words.get(bytes, at)) * 0x9E3779B97F4A7C15L;
        return (Long.rotateLeft(mixed, 32) + Words.get(bytes, at + 8)) * 0xD6E8FEB86659FD93L;
    }

    /** Sets the slots of the listed rows that it finds, leaves the others listed, and gives their number. */
    int find(byte[] bytes, long[] keys, long tag, int[] listed, int listedCount, int[] slots) {
        reserve(listed.length);
        int count = 0;
        int left = 0;
        for (int i = 0; i < listedCount; i++) {
            int row = listed[i];
            int isLong = KeyList.INLINE_BYTES - View.length(keys[row]) >>> 31;
            rows[count] = row;
            views[count] = keys[row];
            listed[left] = row;
            count += isLong;
            left += 1 - isLong;
        }
        hashAll(bytes, count);
        table.look(0, count, found);
        compareHeads(tag, count);
        compareAll(bytes, count);
        for (int i = 0; i < count; i++) {
            slots[rows[i]] = found[i];
            listed[left] = rows[i];
            left += KeyTable.isNonZero(differences[i]);
        }
        return left;
    }

    private void hashAll(byte[] bytes, int count) {
        int active = 0;
        for (int i = 0; i < count; i++) {
            hashes[i] = hashEnds(bytes, views[i]);
            longer[active] = i;
            active += hasStep(views[i], STEP);
        }
        for (int at = STEP; active > 0; at += STEP) {
            active = hashStep(bytes, at, active);
        }
        for (int i = 0; i < count; i++) {
            found[i] = (int) (hashes[i] >>> 32);
        }
    }

    private int hashStep(byte[] bytes, int at, int active) {
        int kept = 0;
        for (int j = 0; j < active; j++) {
            int i = longer[j];
            hashes[i] = mix(hashes[i], bytes, View.start(views[i]) + at);
            longer[kept] = i;
            kept += hasStep(views[i], at + STEP);
        }
        return kept;
    }

    private static int hasStep(long view, int at) {
        return at + STEP - View.length(view) >>> 31;
    }

    /** Compares kinds and lengths. A key that differs is cut to one step, to be compared harmlessly with anything. */
    private void compareHeads(long tag, int count) {
        long[] known = table.keys.words;
        for (int i = 0; i < count; i++) {
            long difference = known[2 * found[i] + 1] ^ KeyList.longHigh(View.length(views[i]), tag);
            int same = KeyTable.isNonZero(difference) - 1;
            differences[i] = difference;
            offsets[i] = (int) known[2 * found[i]] & same;
            views[i] -= View.length(views[i]) - STEP & ~same;
        }
    }

    private void compareAll(byte[] bytes, int count) {
        byte[] apart = table.keys.apart;
        int active = 0;
        for (int i = 0; i < count; i++) {
            int start = View.start(views[i]);
            int last = View.length(views[i]) - STEP;
            differences[i] |= differ(bytes, start, apart, offsets[i])
                | differ(bytes, start + last, apart, offsets[i] + last);
            longer[active] = i;
            active += hasStep(views[i], STEP);
        }
        for (int at = STEP; active > 0; at += STEP) {
            active = compareStep(bytes, at, active);
        }
    }

    private int compareStep(byte[] bytes, int at, int active) {
        byte[] apart = table.keys.apart;
        int kept = 0;
        for (int j = 0; j < active; j++) {
            int i = longer[j];
            differences[i] |= differ(bytes, View.start(views[i]) + at, apart, offsets[i] + at);
            longer[kept] = i;
            kept += hasStep(views[i], at + STEP);
        }
        return kept;
    }

    private static long differ(byte[] ours, int at, byte[] theirs, int other) {
        return Words.get(ours, at) ^ Words.get(theirs, other) | Words.get(ours, at + 8) ^ Words.get(theirs, other + 8);
    }

    private void reserve(int count) {
        if (rows.length < count) {
            rows = new int[count];
            views = new long[count];
            hashes = new long[count];
            found = new int[count];
            offsets = new int[count];
            differences = new long[count];
            longer = new int[count];
        }
    }
}
