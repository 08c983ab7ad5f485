package redlib.kernel;

import redlib.runtime.Memory;
import redlib.runtime.View;

/**
 * Numbers keys from 1, in about the order in which they are first seen.
 *
 * <p>Keys lie in one array by slot, so frequent ones share cache lines, and an open-addressed index points into it.
 * A quick pass without branches finds most rows of a batch. The rest go through stages, so that the processor overlaps
 * their cache misses.
 */
final class KeyTable {
    /** With more keys than this, the quick pass would wait on memory and the stages would not. */
    private static final int CACHED_KEYS = 1 << 19;

    final KeyList keys = new KeyList();

    private final SmallIntegers smallIntegers = new SmallIntegers();
    private int[] index = new int[256];
    private int shift = Integer.numberOfLeadingZeros(index.length - 1);

    // The rows that the quick pass left, and their keys' words.
    private int[] rest = new int[0];
    private long[] lows;
    private long[] highs;

    /** Keeps the JIT from dropping the loads that only warm the cache. */
    private long touched;

    int size() {
        return keys.size();
    }

    long weight() {
        return keys.weight() + smallIntegers.weight() + (long) Integer.BYTES * index.length;
    }

    /** Sets the slot of each row's key, adding the keys that are new. */
    void find(KeyVector batch, int from, int to, int[] slots) {
        if (rest.length < to) {
            rest = new int[Math.max(to, 2 * rest.length)];
            lows = new long[rest.length];
            highs = new long[rest.length];
        }
        int kind = batch.kind();
        if (kind == KeyVector.INTEGER && smallIntegers.cover(batch.keys, from, to, size())) {
            int count = smallIntegers.find(batch.keys, from, to, slots, rest);
            settle(batch, count, slots);
            smallIntegers.remember(batch.keys, rest, count, slots);
        } else if (kind == KeyVector.INTEGER || kind == KeyVector.MIXED || size() > CACHED_KEYS) {
            for (int row = from; row < to; row++) {
                rest[row - from] = row;
            }
            settle(batch, to - from, slots);
        } else {
            settle(batch, findShort(batch.bytes(kind), batch.keys, KeyList.tag(kind), from, to, slots), slots);
        }
    }

    /** Gives our slot for each of another table's, adding the keys that are new. */
    int[] findAll(KeyTable other) {
        int[] found = new int[other.size()];
        int[] slots = new int[Vector.INITIAL_ROWS];
        KeyVector batch = new KeyVector();
        Memory memory = new Memory();
        int slot = 1;
        while (slot < found.length) {
            int rows = 0;
            for (long bytes = 0; slot < found.length && rows < slots.length && bytes < 1 << 20; slot++) {
                bytes += other.keys.length(slot);
                other.keys.copy(slot, batch, rows++, memory);
            }
            find(batch, 0, rows, slots);
            System.arraycopy(slots, 0, found, slot - rows, rows);
            batch.clear(rows);
            memory.release(0);
        }
        return found;
    }

    /** Finds the short keys that are at their first place in the index, and lists the other rows. */
    private int findShort(byte[] bytes, long[] views, long tag, int from, int to, int[] slots) {
        long[] known = keys.words;
        int[] slotAt = index;
        int[] others = rest;
        int unused = shift;
        int count = 0;
        for (int row = from; row < to; row++) {
            int start = View.start(views[row]);
            int length = Math.min(View.length(views[row]), KeyList.INLINE_BYTES + 1);
            long low = KeyList.inlineLow(bytes, start, length);
            long high = KeyList.inlineHigh(bytes, start, length, tag);
            int slot = slotAt[inlineHash(low, high) >>> unused];
            long difference = known[2 * slot] ^ low | known[2 * slot + 1] ^ high;
            slots[row] = slot;
            others[count] = row;
            count += (int) ((difference | -difference) >>> 63);
        }
        return count;
    }

    private static int inlineHash(long low, long high) {
        long mixed = low * 0x9E3779B97F4A7C15L + high;
        return (int) ((mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L >>> 32);
    }

    private static int hash(long low, long high) {
        return high < 0 ? (int) (low >>> 32) : inlineHash(low, high);
    }

    private void settle(KeyVector batch, int count, int[] slots) {
        for (int i = 0; i < count; i++) {
            spell(batch, rest[i], i);
        }
        if (size() > 1 << 14) {
            prefetch(count, slots);
        }
        for (int i = 0; i < count; i++) {
            int row = rest[i];
            byte[] bytes = highs[i] < 0 ? batch.bytes(batch.kind(row)) : null;
            slots[row] = findOrAdd(lows[i], highs[i], bytes, View.start(batch.keys[row]));
        }
    }

    private void spell(KeyVector batch, int row, int i) {
        int kind = batch.kind(row);
        long key = batch.keys[row];
        if (kind == KeyVector.INTEGER) {
            lows[i] = key;
            highs[i] = KeyList.INTEGER;
        } else if (View.length(key) > KeyList.INLINE_BYTES) {
            lows[i] = KeyList.longLow(batch.bytes(kind), View.start(key), View.length(key));
            highs[i] = KeyList.longHigh(View.length(key), KeyList.tag(kind));
        } else {
            lows[i] = KeyList.inlineLow(batch.bytes(kind), View.start(key), View.length(key));
            highs[i] = KeyList.inlineHigh(batch.bytes(kind), View.start(key), View.length(key), KeyList.tag(kind));
        }
    }

    /** Loads the keys at the first two places of each row in the index. */
    private void prefetch(int count, int[] slots) {
        long sum = 0;
        for (int distance = 0; distance < 2; distance++) {
            for (int i = 0; i < count; i++) {
                slots[rest[i]] = index[(hash(lows[i], highs[i]) >>> shift) + distance & index.length - 1];
            }
            for (int i = 0; i < count; i++) {
                sum += keys.touch(slots[rest[i]]);
            }
        }
        touched += sum;
    }

    private int findOrAdd(long low, long high, byte[] bytes, int start) {
        int at = hash(low, high) >>> shift;
        for (int slot = index[at]; slot != 0; slot = index[at]) {
            if (keys.holds(slot, low, high, bytes, start)) {
                return slot;
            }
            at = at + 1 & index.length - 1;
        }
        int slot = keys.add(low, high, bytes, start);
        index[at] = slot;
        // A sparse index makes nearly every first probe hit. A large one must not outweigh its keys.
        if (slot > index.length >>> (index.length < 1 << 16 ? 5 : index.length < 1 << 20 ? 3 : 1)) {
            growIndex();
        }
        return slot;
    }

    private void growIndex() {
        int[] grown = new int[2 * index.length];
        long[] known = keys.words;
        shift--;
        for (int slot = 1; slot < size(); slot++) {
            int at = hash(known[2 * slot], known[2 * slot + 1]) >>> shift;
            while (grown[at] != 0) {
                at = at + 1 & grown.length - 1;
            }
            grown[at] = slot;
        }
        index = grown;
    }
}
