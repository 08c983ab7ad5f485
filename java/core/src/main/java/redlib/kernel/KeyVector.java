package redlib.kernel;

import java.util.Arrays;
import redlib.runtime.Memory;
import redlib.runtime.Unusual;
import redlib.runtime.View;
import redlib.runtime.Words;

/**
 * A batch of map keys, in the form that {@link KeyWords} describes. Keys of different Python types are different keys
 * here, so the compiler must not let ints, floats and bools meet in one place.
 */
public final class KeyVector extends Vector {
    private static final int MAX_APART = 1 << 25;

    long[] lows = new long[INITIAL_ROWS];
    long[] highs = new long[INITIAL_ROWS];
    /** Where the words of each long key start in {@link #apart}. */
    int[] offsets = new int[INITIAL_ROWS];
    long[] apart = new long[256];
    int apartSize;

    private final KeyBuilder builder = new KeyBuilder();

    public void setInteger(int row, long key) {
        lows[row] = key;
        highs[row] = KeyWords.INTEGER;
    }

    public void setText(int row, Memory memory, long text) {
        setBytes(row, memory.bytes, View.start(text), View.length(text), KeyWords.TEXT);
    }

    /** Starts a key that is neither an int nor a string, for {@link #setBuilt}. */
    public KeyBuilder build() {
        return builder.reset();
    }

    public void setBuilt(int row, KeyBuilder key) {
        setBytes(row, key.bytes, 0, key.length, KeyWords.BUILT);
    }

    /** Sets a key that is already in this form. */
    void setWords(int row, long low, long high, long[] words, int offset) {
        lows[row] = low;
        highs[row] = high;
        if (high < 0) {
            int count = KeyWords.wordCount(high);
            System.arraycopy(words, offset, reserve(count), apartSize, count);
            offsets[row] = apartSize;
            apartSize += count;
        }
    }

    /** Sets a plain value, and tells whether it is of a type that can be a key here. */
    boolean setValue(int row, Object key) {
        if (key instanceof Long) {
            setInteger(row, (Long) key);
        } else if (key instanceof String) {
            byte[] utf8 = KeyWords.utf8((String) key);
            if (utf8 == null) {
                return false;
            }
            setBytes(row, Arrays.copyOf(utf8, utf8.length + Memory.SLACK), 0, utf8.length, KeyWords.TEXT);
        } else if (build().value(key)) {
            setBuilt(row, builder);
        } else {
            return false;
        }
        return true;
    }

    /** Whether a batch that is being copied together should end here. */
    boolean isCrowded() {
        return apartSize > 1 << 20;
    }

    private void setBytes(int row, byte[] bytes, int start, int length, long kind) {
        if (length > KeyWords.INLINE_BYTES) {
            setLong(row, bytes, start, length, kind);
            return;
        }
        // Masks in place of a branch: whether a key passes eight bytes is close to random.
        long passesEight = 7 - length >> 31;
        long tail = Words.first(-1L, length & 7);
        lows[row] = Words.get(bytes, start) & (tail | passesEight);
        highs[row] = Words.get(bytes, start + 8) & tail & passesEight | (long) length << 56 | kind;
    }

    private void setLong(int row, byte[] bytes, int start, int length, long kind) {
        if (apartSize + (length >>> 3) > MAX_APART) {
            throw Unusual.RECORD;
        }
        int whole = length >>> 3;
        long[] words = reserve(whole + 1);
        int offset = apartSize;
        long hash = 0;
        for (int i = 0; i < whole; i++) {
            long word = Words.get(bytes, start + (i << 3));
            words[offset + i] = word;
            hash = (Long.rotateLeft(hash, 29) ^ word) * 0x9E3779B97F4A7C15L;
        }
        long last = Words.first(Words.get(bytes, start + (whole << 3)), length & 7);
        words[offset + whole] = last;
        lows[row] = Long.rotateLeft(hash, 29) ^ last;
        highs[row] = KeyWords.LONG | kind | length;
        offsets[row] = offset;
        apartSize = offset + whole + 1;
    }

    private long[] reserve(int count) {
        if (count > apart.length - apartSize) {
            apart = Arrays.copyOf(apart, 2 * (apartSize + count));
        }
        return apart;
    }

    @Override
    Object get(int row) {
        return KeyWords.value(lows[row], highs[row], apart, offsets[row]);
    }

    @Override
    void grow(int rows) {
        lows = Arrays.copyOf(lows, rows);
        highs = Arrays.copyOf(highs, rows);
        offsets = Arrays.copyOf(offsets, rows);
    }

    @Override
    void clear() {
        apartSize = 0;
    }
}
