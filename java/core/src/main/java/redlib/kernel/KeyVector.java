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

    /** The kind of every row, or MIXED. It is fixed, so that setting a key is a single store. */
    final int kind;

    private byte[] kinds = new byte[INITIAL_ROWS];
    private final Memory texts;
    private final KeyBuilder builder = new KeyBuilder();

    private KeyVector(int kind, Memory texts) {
        this.kind = kind;
        this.texts = texts;
    }

    /** For {@link #set} with views. Nothing is copied: a mapper's strings stay until the batch is folded. */
    public static KeyVector ofTexts(Memory memory) {
        return new KeyVector(TEXT, memory);
    }

    /** For {@link #set} with ints. */
    public static KeyVector ofIntegers() {
        return new KeyVector(INTEGER, null);
    }

    /** For {@link #setBuilt}. */
    public static KeyVector ofBuilt() {
        return new KeyVector(BUILT, null);
    }

    /** For {@link #setText}, {@link #setInteger} and {@link #setBuilt}, in any mix. */
    public static KeyVector ofAny(Memory memory) {
        return new KeyVector(MIXED, memory);
    }

    public void set(int row, long key) {
        keys[row] = key;
    }

    public void setInteger(int row, long key) {
        keys[row] = key;
        kinds[row] = INTEGER;
    }

    public void setText(int row, long text) {
        keys[row] = text;
        kinds[row] = TEXT;
    }

    /** Starts a key that is neither an int nor a string, for {@link #setBuilt}. */
    public KeyBuilder build() {
        return builder.begin();
    }

    public void setBuilt(int row, KeyBuilder key) {
        keys[row] = key.end();
        kinds[row] = BUILT;
    }

    /** Sets a copy of a string or of a built key. */
    void setCopy(int row, int kindOfKey, byte[] bytes, long view) {
        keys[row] = (kindOfKey == TEXT ? texts : builder.memory).pushText(bytes, view);
        kinds[row] = (byte) kindOfKey;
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
    }

    /** Sets a plain value, and tells whether it is of a type that can be a key. */
    boolean setValue(int row, Object key) {
        byte[] utf8 = key instanceof String ? KeyBuilder.utf8((String) key) : null;
        if (utf8 != null) {
            setText(row, texts.pushText(utf8));
        } else if (key instanceof Long) {
            setInteger(row, (Long) key);
        } else if (build().value(key)) {
            setBuilt(row, builder);
        } else {
            return false;
        }
        return true;
    }

    int kind(int row) {
        return kind == MIXED ? kinds[row] : kind;
    }

    byte[] bytes(int kindOfKey) {
        return kindOfKey == TEXT ? texts.bytes : builder.memory.bytes;
    }

    @Override
    Object get(int row) {
        return kind(row) == INTEGER ? (Object) keys[row] : KeyBuilder.read(kind(row), bytes(kind(row)), keys[row]);
    }

    @Override
    void grow(int rows) {
        keys = Arrays.copyOf(keys, rows);
        kinds = Arrays.copyOf(kinds, rows);
    }

    @Override
    void clear() {
        builder.clear();
    }
}
