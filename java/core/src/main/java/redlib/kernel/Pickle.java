package redlib.kernel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import redlib.Cbor;
import redlib.Tuple;

/**
 * Writes a result as a Python pickle, which is the quickest way to have Python build many dicts: several times
 * quicker than CBOR, since keys can be shared. The bytes never leave this process.
 */
final class Pickle {
    private static final int SEGMENT = 1 << 22;
    private static final int LARGE_DICT = 1 << 16;
    private static final int ENTRIES_AT_ONCE = 1024;

    private static final byte MARK = '(';
    private static final byte STOP = '.';
    private static final byte NONE = 'N';
    private static final byte BININT = 'J';
    private static final byte BINFLOAT = 'G';
    private static final byte BINUNICODE = 'X';
    private static final byte BINBYTES = 'B';
    private static final byte GLOBAL = 'c';
    private static final byte REDUCE = 'R';
    private static final byte TUPLE = 't';
    private static final byte EMPTY_TUPLE = ')';
    private static final byte LIST = 'l';
    private static final byte EMPTY_DICT = '}';
    private static final byte SETITEMS = 'u';
    private static final byte LONG_BINGET = 'j';
    private static final byte LONG_BINPUT = 'r';
    private static final byte TUPLE1 = (byte) 0x85;
    private static final byte NEWTRUE = (byte) 0x88;
    private static final byte NEWFALSE = (byte) 0x89;
    private static final byte LONG1 = (byte) 0x8A;
    private static final byte EMPTY_SET = (byte) 0x8F;
    private static final byte ADDITEMS = (byte) 0x90;
    private static final byte FROZENSET = (byte) 0x91;

    private final List<byte[]> segments = new ArrayList<>();
    private final Map<String, Integer> memos = new HashMap<>();
    private ByteBuffer buffer = allocate(1 << 12);
    private int memoCount;

    void integer(long value) {
        if (value == (int) value) {
            room(5).put(BININT).putInt((int) value);
        } else {
            room(10).put(LONG1).put((byte) Long.BYTES).putLong(value);
        }
    }

    void real(double value) {
        room(9).put(BINFLOAT).putLong(Long.reverseBytes(Double.doubleToRawLongBits(value)));
    }

    void text(byte[] utf8, int start, int length) {
        room(5 + length).put(BINUNICODE).putInt(length).put(utf8, start, length);
    }

    /** Writes a string that will be written often. */
    void shared(String text) {
        if (!recalled(text)) {
            value(text);
            memos.put(text, remember());
        }
    }

    /** Has Python keep the last value, and gives a positive number to {@link #recall} it by. */
    int remember() {
        room(5).put(LONG_BINPUT).putInt(++memoCount);
        return memoCount;
    }

    void recall(int memo) {
        room(5).put(LONG_BINGET).putInt(memo);
    }

    void beginDict(int size) {
        if (size < LARGE_DICT) {
            op(EMPTY_DICT);
        } else {
            global("redlib.jvm.kernel\nlarge_dict\n");
            room(2).put(EMPTY_TUPLE).put(REDUCE);
        }
        op(MARK);
    }

    /** Has Python put entries in their dict now and then, while they are still in its cache. */
    void endEntry(int index) {
        if (index % ENTRIES_AT_ONCE == ENTRIES_AT_ONCE - 1) {
            room(2).put(SETITEMS).put(MARK);
        }
    }

    void endDict() {
        op(SETITEMS);
    }

    void beginSet() {
        room(2).put(EMPTY_SET).put(MARK);
    }

    void endSet() {
        op(ADDITEMS);
    }

    void beginTuple() {
        op(MARK);
    }

    void endTuple() {
        op(TUPLE);
    }

    void value(Object value) {
        if (value instanceof Map) {
            beginDict(((Map<?, ?>) value).size());
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                key(entry.getKey());
                value(entry.getValue());
            }
            endDict();
        } else if (value instanceof Set) {
            op(EMPTY_SET);
            items((Set<?>) value, true, ADDITEMS);
        } else if (value instanceof List || value instanceof Tuple) {
            items((Iterable<?>) value, false, value instanceof List ? LIST : TUPLE);
        } else {
            scalar(value);
        }
    }

    /** Writes a value in its hashable form, with the one NaN that Python's reductions use as a key. */
    void key(Object key) {
        if (key instanceof Set || key instanceof List || key instanceof Tuple) {
            items((Iterable<?>) key, true, key instanceof Set ? FROZENSET : TUPLE);
        } else if (key instanceof Double && ((Double) key).isNaN()) {
            global("math\nnan\n");
        } else {
            scalar(key);
        }
    }

    /** The whole pickle, in pieces. */
    byte[][] close() {
        op(STOP);
        endSegment();
        return segments.toArray(new byte[0][]);
    }

    private void items(Iterable<?> items, boolean asKeys, byte closing) {
        op(MARK);
        for (Object item : items) {
            if (asKeys) {
                key(item);
            } else {
                value(item);
            }
        }
        op(closing);
    }

    private void scalar(Object value) {
        byte[] utf8 = value instanceof String ? KeyBuilder.utf8((String) value) : null;
        if (utf8 != null) {
            text(utf8, 0, utf8.length);
        } else if (value instanceof Long) {
            integer((Long) value);
        } else if (value instanceof Double) {
            real((Double) value);
        } else if (value == null || value instanceof Boolean) {
            op(value == null ? NONE : (Boolean) value ? NEWTRUE : NEWFALSE);
        } else {
            byte[] cbor = Cbor.encode(value);
            global("redlib.reductions.codec\nloads\n");
            room(7 + cbor.length).put(BINBYTES).putInt(cbor.length).put(cbor).put(TUPLE1).put(REDUCE);
        }
    }

    private void global(String lines) {
        if (!recalled(lines)) {
            room(1 + lines.length()).put(GLOBAL).put(lines.getBytes(StandardCharsets.US_ASCII));
            memos.put(lines, remember());
        }
    }

    private boolean recalled(String name) {
        Integer memo = memos.get(name);
        if (memo != null) {
            recall(memo);
        }
        return memo != null;
    }

    private void op(byte code) {
        room(1).put(code);
    }

    private ByteBuffer room(int count) {
        if (buffer.remaining() < count) {
            endSegment();
            buffer = allocate(Math.max(count, Math.min(SEGMENT, 2 * buffer.capacity())));
        }
        return buffer;
    }

    private void endSegment() {
        segments.add(Arrays.copyOf(buffer.array(), buffer.position()));
    }

    private static ByteBuffer allocate(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
