package redlib.kernel;

/**
 * A cache in front of a {@link KeyTable} that finds an int key by its value alone. It serves keys whose two halves
 * are both small: small ints, and the pairs of slots that nested maps use.
 */
final class SmallIntegers {
    private static final int MAX_BITS = 26;

    /** The slot of each key, or 0 if it is not known here. */
    private int[] slotAt = new int[1];
    private long seenBits;
    private int lowBits;
    private int highBits;
    private long rowsSeen;
    private boolean wasComplete;

    long weight() {
        return (long) Integer.BYTES * slotAt.length;
    }

    /** Sets the slots of a batch of small ints in one loop, and tells whether they were all known, as they soon are. */
    boolean findAll(long[] keys, int from, int to, int[] slots) {
        int[] known = slotAt;
        if (highBits > 0 || !wasComplete) {
            return false;
        }
        long bits = 0;
        int missing = 0;
        for (int row = from; row < to; row++) {
            int slot = known[(int) keys[row] & known.length - 1];
            slots[row] = slot;
            bits |= keys[row];
            missing |= slot - 1;
        }
        wasComplete = missing >= 0 && bits >>> lowBits == 0;
        return wasComplete;
    }

    /** Makes room for a batch's keys, and tells whether it could without growing out of proportion to the work. */
    boolean cover(long[] keys, int from, int to, int keyCount) {
        long bits = seenBits;
        for (int row = from; row < to; row++) {
            bits |= keys[row];
        }
        rowsSeen += to - from;
        int low = Integer.SIZE - Integer.numberOfLeadingZeros((int) bits);
        int high = Integer.SIZE - Integer.numberOfLeadingZeros((int) (bits >>> 32));
        if (low > lowBits || high > highBits) {
            long affordable = Math.max(Math.min(16 * rowsSeen, 1 << 21), 8L * keyCount);
            if (low + high > MAX_BITS || 1L << low + high > affordable) {
                return false;
            }
            slotAt = new int[1 << low + high];
            seenBits = bits;
            lowBits = low;
            highBits = high;
        }
        return true;
    }

    /** Sets the slots that it knows, lists the other rows, and gives their number. */
    int find(long[] keys, int from, int to, int[] slots, int[] others) {
        int[] known = slotAt;
        int missing = 0;
        for (int row = from; row < to; row++) {
            int slot = known[place(keys[row])];
            slots[row] = slot;
            missing |= slot - 1;
        }
        wasComplete = missing >= 0;
        int count = 0;
        for (int row = from; missing < 0 && row < to; row++) {
            others[count] = row;
            count += slots[row] - 1 >>> 31;
        }
        return count;
    }

    void remember(long[] keys, int[] rows, int count, int[] slots) {
        for (int i = 0; i < count; i++) {
            slotAt[place(keys[rows[i]])] = slots[rows[i]];
        }
    }

    private int place(long key) {
        return (int) (key >>> 32) << lowBits | (int) key;
    }
}
