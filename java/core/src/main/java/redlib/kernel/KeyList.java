package redlib.kernel;

import java.util.Arrays;
import redlib.runtime.Memory;
import redlib.runtime.View;
import redlib.runtime.Words;

/**
 * Keys by slot, from 1, each as two words.
 *
 * <p>The last byte of {@code high} is a tag. An int is its {@code low} word. Up to 15 bytes fill the words, with their
 * length in the tag. More are kept apart; then {@code high} is negative and has their length, and {@code low} has
 * their hash above their offset.
 */
final class KeyList {
    static final int INLINE_BYTES = 15;
    static final long INTEGER = tag(KeyVector.INTEGER);

    private static final int MAX_KEYS = 1 << 28;
    private static final long[] LOW_MASKS = new long[32];
    private static final long[] HIGH_MASKS = new long[32];

    static {
        for (int length = 0; length <= INLINE_BYTES; length++) {
            LOW_MASKS[length] = length < 8 ? Words.first(-1L, length) : -1L;
            HIGH_MASKS[length] = length < 8 ? 0 : Words.first(-1L, length - 8);
        }
    }

    long[] words = new long[32];
    byte[] apart = new byte[Memory.SLACK];

    private int apartSize;
    private int size = 1;
    private final byte[] scratch = new byte[2 * Long.BYTES];

    KeyList() {
        // Slot 0 stands for "no key", so it must match none.
        words[1] = tag(KeyVector.MIXED);
    }

    static long tag(int kind) {
        return (long) kind << 61;
    }

    /** The low word of a key of up to 15 bytes. For a length of 16, this and the high word match no key. */
    static long inlineLow(byte[] bytes, int start, int length) {
        return Words.get(bytes, start) & LOW_MASKS[length & 31];
    }

    static long inlineHigh(byte[] bytes, int start, int length, long tag) {
        return Words.get(bytes, start + 8) & HIGH_MASKS[length & 31] | (long) length << 56 | tag;
    }

    static long longHigh(int length, long tag) {
        return Long.MIN_VALUE | tag | length;
    }

    /** One more than the last slot. */
    int size() {
        return size;
    }

    long weight() {
        return (long) Long.BYTES * words.length + apart.length;
    }

    /** Whether a slot holds this key. Only a long key needs its bytes. */
    boolean holds(int slot, long low, long high, byte[] bytes, int start) {
        long ours = words[2 * slot];
        if (words[2 * slot + 1] != high) {
            return false;
        }
        if (high >= 0) {
            return ours == low;
        }
        return (ours ^ low) >>> 32 == 0
            && Arrays.equals(apart, (int) ours, (int) ours + (int) high, bytes, start, start + (int) high);
    }

    int add(long low, long high, byte[] bytes, int start) {
        if (size == MAX_KEYS) {
            throw new OutOfMemoryError("more than " + MAX_KEYS + " keys");
        }
        if (2 * size == words.length) {
            words = Arrays.copyOf(words, 2 * words.length);
        }
        words[2 * size] = high < 0 ? low | keepApart(bytes, start, (int) high) : low;
        words[2 * size + 1] = high;
        return size++;
    }

    private int keepApart(byte[] bytes, int start, int length) {
        if (length > apart.length - apartSize) {
            long room = Math.min(2L * apartSize + length, Integer.MAX_VALUE - Memory.SLACK);
            if (length > room - apartSize) {
                throw new OutOfMemoryError("the keys take more than 2 GB");
            }
            apart = Arrays.copyOf(apart, (int) room);
        }
        System.arraycopy(bytes, start, apart, apartSize, length);
        apartSize += length;
        return apartSize - length;
    }

    Object value(int slot) {
        int kind = kind(slot);
        return kind == KeyVector.INTEGER ? (Object) words[2 * slot] : KeyBuilder.read(kind, bytes(slot), view(slot));
    }

    void write(int slot, Pickle out) {
        if (kind(slot) == KeyVector.INTEGER) {
            out.integer(words[2 * slot]);
        } else if (kind(slot) == KeyVector.TEXT) {
            out.text(bytes(slot), View.start(view(slot)), View.length(view(slot)));
        } else {
            out.key(value(slot));
        }
    }

    void copy(int slot, KeyVector into, int row) {
        if (kind(slot) == KeyVector.INTEGER) {
            into.setInteger(row, words[2 * slot]);
        } else {
            into.setCopy(row, kind(slot), bytes(slot), view(slot));
        }
    }

    /** The number of bytes in a key that is not an int. */
    int length(int slot) {
        long high = words[2 * slot + 1];
        return high < 0 ? (int) high : (int) (high >>> 56) & INLINE_BYTES;
    }

    private int kind(int slot) {
        return (int) (words[2 * slot + 1] >>> 61) & 3;
    }

    /** The array that {@link #view} points into, until the next call. */
    private byte[] bytes(int slot) {
        Words.set(scratch, 0, words[2 * slot]);
        Words.set(scratch, Long.BYTES, words[2 * slot + 1]);
        return words[2 * slot + 1] < 0 ? apart : scratch;
    }

    private long view(int slot) {
        return View.of(words[2 * slot + 1] < 0 ? (int) words[2 * slot] : 0, length(slot));
    }
}
