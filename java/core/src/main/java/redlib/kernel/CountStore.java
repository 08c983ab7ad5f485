package redlib.kernel;

import java.util.Arrays;

/** A count for each slot. */
final class CountStore extends Store {
    private long[] counts = new long[0];

    CountStore(Column column) {
        super(column);
    }

    long get(int slot) {
        return counts[slot];
    }

    @Override
    void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        long[] into = counts;
        if (slots == Column.ROOT) {
            into[0] += to - from;
            return;
        }
        for (int row = from; row < to; row++) {
            into[slots[row]]++;
        }
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        for (int slot = 0; slot < count; slot++) {
            counts[slots[slot]] += ((CountStore) other).counts[slot];
        }
    }

    @Override
    Object save(int slot) {
        return counts[slot];
    }

    @Override
    boolean finish(int slot, Pickle out) {
        out.integer(counts[slot]);
        return true;
    }
}
