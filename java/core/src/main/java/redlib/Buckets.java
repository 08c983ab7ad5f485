package redlib;

import java.util.SortedMap;
import java.util.TreeMap;

/** A count for each bucket of {@link Quantiles}, in a table that boxes nothing. */
final class Buckets {
    /** Open addressing, at most half full: pairs of a bucket and its count, which is 0 in a free pair. */
    private long[] table = new long[8];
    private int size;

    /** Adds a positive count to a bucket. */
    void add(int bucket, long count) {
        long[] pairs = table;
        int mask = pairs.length - 1;
        int at = 2 * (int) (bucket * 0x9E3779B97F4A7C15L >>> 32) & mask;
        while (pairs[at + 1] != 0 && pairs[at] != bucket) {
            at = at + 2 & mask;
        }
        if (pairs[at + 1] != 0) {
            pairs[at + 1] += count;
            return;
        }
        pairs[at] = bucket;
        pairs[at + 1] = count;
        if (4 * ++size > pairs.length) {
            table = new long[2 * pairs.length];
            size = 0;
            addAll(pairs);
        }
    }

    void merge(Buckets other) {
        // The other's pairs come in the order of their hashes, and so would crowd one end of a smaller table.
        if (table.length < other.table.length) {
            long[] own = table;
            table = other.table.clone();
            size = other.size;
            addAll(own);
        } else {
            addAll(other.table);
        }
    }

    private void addAll(long[] pairs) {
        for (int at = 0; at < pairs.length; at += 2) {
            if (pairs[at + 1] != 0) {
                add((int) pairs[at], pairs[at + 1]);
            }
        }
    }

    /** Returns the count in each bucket that has one. */
    SortedMap<Integer, Long> toMap() {
        SortedMap<Integer, Long> counts = new TreeMap<>();
        for (int at = 0; at < table.length; at += 2) {
            if (table[at + 1] != 0) {
                counts.put((int) table[at], table[at + 1]);
            }
        }
        return counts;
    }
}
