package redlib.kernel;

import java.util.Arrays;
import redlib.runtime.Memory;
import redlib.runtime.View;

/**
 * Numbers keys from 1, in about the order in which they are first seen.
 *
 * <p>Keys lie in one array by slot, so frequent ones share cache lines, and an open-addressed index points into it.
 * Short passes without branches find the keys of a batch that are at their first place in the index: the processor
 * overlaps their cache misses and mispredicts nothing. The few other rows are settled one at a time.
 */
final class KeyTable {
    private static final int FEW_ROWS = 8;
    private static final int CACHED_KEYS = 1 << 14;

    final KeyList keys = new KeyList();

    private final SmallIntegers smallIntegers = new SmallIntegers();
    private final LongKeys longKeys = new LongKeys(this);
    private int[] index = new int[256];
    private int shift = Integer.numberOfLeadingZeros(index.length - 1);

    // The rows that are not found yet, and the words of keys.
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
        if (rest.length <= to) {
            rest = new int[Math.max(to + 1, 2 * rest.length)];
            lows = new long[rest.length];
            highs = new long[rest.length];
        }
        int kind = batch.kind;
        if (kind == KeyVector.INTEGER && smallIntegers.findAll(batch.keys, from, to, slots)) {
            return;
        }
        if (kind == KeyVector.INTEGER && smallIntegers.cover(batch.keys, from, to, size())) {
            int count = smallIntegers.find(batch.keys, from, to, slots, rest);
            settle(batch, count, slots);
            smallIntegers.remember(batch.keys, rest, count, slots);
        } else if (kind == KeyVector.INTEGER) {
            hashIntegers(batch.keys, from, to, slots);
            settle(batch, findHashed(from, to, slots), slots);
        } else if (kind == KeyVector.MIXED) {
            settle(batch, listAll(from, to), slots);
        } else {
            byte[] bytes = batch.bytes(kind);
            long tag = KeyList.tag(kind);
            int count = areLong(batch.keys, from, to) ? listAll(from, to)
                : findShort(bytes, batch.keys, tag, from, to, slots);
            settle(batch, count > FEW_ROWS ? longKeys.find(bytes, batch.keys, tag, rest, count, slots) : count, slots);
        }
    }

    private int listAll(int from, int to) {
        for (int row = from; row < to; row++) {
            rest[row - from] = row;
        }
        return to - from;
    }

    /** Guesses, from the first rows, that a pass for short keys would find next to none. */
    private static boolean areLong(long[] views, int from, int to) {
        int row = from;
        while (row < to && row < from + 32 && View.length(views[row]) > KeyList.INLINE_BYTES) {
            row++;
        }
        return row == from + 32;
    }

    private int findShort(byte[] bytes, long[] views, long tag, int from, int to, int[] slots) {
        hashShort(bytes, views, tag, from, to, slots);
        return findHashed(from, to, slots);
    }

    /** Replaces each hash by its key's slot, lists the rows for which that failed, and gives their number. */
    private int findHashed(int from, int to, int[] slots) {
        look(from, to, slots);
        if (size() > CACHED_KEYS) {
            touch(from, to, slots);
        }
        return compareShort(from, to, slots);
    }

    /** Gives our slot for each of another table's, adding the keys that are new. */
    int[] findAll(KeyTable other) {
        int[] found = new int[other.size()];
        int[] slots = new int[Vector.INITIAL_ROWS];
        Memory memory = new Memory();
        KeyVector batch = KeyVector.ofAny(memory);
        int slot = 1;
        while (slot < found.length) {
            int rows = 0;
            for (long bytes = 0; slot < found.length && rows < slots.length && bytes < 1 << 20; slot++) {
                bytes += other.keys.length(slot);
                other.keys.copy(slot, batch, rows++);
            }
            find(batch, 0, rows, slots);
            System.arraycopy(slots, 0, found, slot - rows, rows);
            batch.clear();
            memory.release(0);
        }
        return found;
    }

    private void hashShort(byte[] bytes, long[] views, long tag, int from, int to, int[] hashes) {
        long[] lowOf = lows;
        long[] highOf = highs;
        for (int row = from; row < to; row++) {
            int start = View.start(views[row]);
            int length = Math.min(View.length(views[row]), KeyList.INLINE_BYTES + 1);
            long low = KeyList.inlineLow(bytes, start, length);
            long high = KeyList.inlineHigh(bytes, start, length, tag);
            lowOf[row] = low;
            highOf[row] = high;
            hashes[row] = inlineHash(low, high);
        }
    }

    private void hashIntegers(long[] numbers, int from, int to, int[] hashes) {
        System.arraycopy(numbers, from, lows, from, to - from);
        Arrays.fill(highs, from, to, KeyList.INTEGER);
        for (int row = from; row < to; row++) {
            hashes[row] = inlineHash(numbers[row], KeyList.INTEGER);
        }
    }

    /** Replaces each hash by the slot at its first place in the index. */
    void look(int from, int to, int[] hashes) {
        int[] slotAt = index;
        int unused = shift;
        for (int i = from; i < to; i++) {
            hashes[i] = slotAt[hashes[i] >>> unused];
        }
    }

    /** Loads each row's key. The loop is so short that many of its cache misses overlap. */
    private void touch(int from, int to, int[] slots) {
        long[] known = keys.words;
        long sum = 0;
        for (int row = from; row < to; row++) {
            sum += known[2 * slots[row]];
        }
        touched += sum;
    }

    /** Lists the rows whose slot holds another key or none, which takes in all the long keys. */
    private int compareShort(int from, int to, int[] slots) {
        long[] known = keys.words;
        long[] lowOf = lows;
        long[] highOf = highs;
        int[] others = rest;
        int count = 0;
        for (int row = from; row < to; row++) {
            long difference = known[2 * slots[row]] ^ lowOf[row] | known[2 * slots[row] + 1] ^ highOf[row];
            others[count] = row;
            count += isNonZero(difference);
        }
        return count;
    }

    /** Is 1 or 0, without a branch. */
    static int isNonZero(long value) {
        return (int) ((value | -value) >>> 63);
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
        if (size() > CACHED_KEYS) {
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
            lows[i] = (long) LongKeys.hash(batch.bytes(kind), key) << 32;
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
                sum += keys.words[2 * slots[rest[i]]];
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
