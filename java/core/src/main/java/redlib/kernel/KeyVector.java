package redlib.kernel;

import java.util.Arrays;
import redlib.runtime.Memory;

/**
 * A batch of map keys. Keys of different Python types are different keys here, so the compiler must not let ints,
 * floats and bools meet in one place.
 */
public final class KeyVector extends Vector {
    static final int TEXT = 0;
    static final int INTEGER = 1;
    static final int BUILT = 2;
    static final int MIXED = 3;

    /** For each row, an int or a view of the bytes that {@link #bytes} gives. */
    long[] keys = new long[INITIAL_ROWS];

    private byte[] kinds = new byte[INITIAL_ROWS];
    private boolean hasIntegers;
    private boolean hasBuilt;
    /** Where the strings are, or null if there have been none. */
    private Memory texts;
    private final KeyBuilder builder = new KeyBuilder();

    public void setInteger(int row, long key) {
        keys[row] = key;
        kinds[row] = INTEGER;
        hasIntegers = true;
    }

    /** Copies nothing: a mapper's strings stay in its memory until the batch is folded. */
    public void setText(int row, Memory memory, long text) {
        keys[row] = text;
        if (texts != memory) {
            texts = memory;
        }
    }

    /** Starts a key that is neither an int nor a string, for {@link #setBuilt}. */
    public KeyBuilder build() {
        return builder.begin();
    }

    public void setBuilt(int row, KeyBuilder key) {
        keys[row] = key.end();
        kinds[row] = BUILT;
        hasBuilt = true;
    }

    /** Sets rows to ints made of two halves. */
    void setPairs(int[] highs, int[] lows, int from, int to) {
        if (keys.length < to) {
            grow(Math.max(to, 2 * keys.length));
        }
        long[] into = keys;
        for (int row = from; row < to; row++) {
            into[row] = (long) highs[row] << 32 | lows[row];
        }
        Arrays.fill(kinds, from, to, (byte) INTEGER);
        hasIntegers = true;
    }

    /** Sets a plain value, with any string in this memory, and tells whether it is of a type that can be a key. */
    boolean setValue(int row, Memory memory, Object key) {
        byte[] utf8 = key instanceof String ? KeyBuilder.utf8((String) key) : null;
        if (utf8 != null) {
            setText(row, memory, memory.pushText(utf8));
        } else if (key instanceof Long) {
            setInteger(row, (Long) key);
        } else if (build().value(key)) {
            setBuilt(row, builder);
        } else {
            return false;
        }
        return true;
    }

    /** The kind that all rows have, or MIXED. */
    int kind() {
        if (texts != null) {
            return hasIntegers || hasBuilt ? MIXED : TEXT;
        }
        return hasBuilt ? hasIntegers ? MIXED : BUILT : INTEGER;
    }

    int kind(int row) {
        return kinds[row];
    }

    byte[] bytes(int kind) {
        return kind == TEXT ? texts.bytes : builder.memory.bytes;
    }

    @Override
    Object get(int row) {
        return kinds[row] == INTEGER ? (Object) keys[row] : KeyBuilder.read(kinds[row], bytes(kinds[row]), keys[row]);
    }

    @Override
    void grow(int rows) {
        keys = Arrays.copyOf(keys, rows);
        kinds = Arrays.copyOf(kinds, rows);
    }

    @Override
    void clear(int rows) {
        if (hasIntegers || hasBuilt) {
            Arrays.fill(kinds, 0, rows, (byte) TEXT);
            builder.clear();
        }
    }
}
