package redlib.hadoop;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;

/** Numbers Hadoop's keys from 0. They are held as their bytes, since a mapper fills one object again and again. */
final class KeySlots {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final int INITIAL_SLOTS = 1 << 10;
    /** A slot's share of the arrays, at their emptiest. */
    private static final int SLOT_BYTES = 88;

    private final boolean text;
    private final Serializer<Object> serializer;
    private final Deserializer<Object> deserializer;
    private final DataOutputBuffer serialized = new DataOutputBuffer();
    private final DataInputBuffer stored = new DataInputBuffer();

    /** Open-addressed pairs of words: a key's hash, then its length and its slot plus one. */
    private long[] index;
    private byte[] keys;
    private int[] starts;
    private int size;
    private Object reusedKey;

    @SuppressWarnings("unchecked")
    KeySlots(Class<?> keyClass, Configuration conf) throws IOException {
        text = keyClass == Text.class;
        SerializationFactory factory = new SerializationFactory(conf);
        serializer = factory.getSerializer((Class<Object>) keyClass);
        deserializer = factory.getDeserializer((Class<Object>) keyClass);
        serializer.open(serialized);
        deserializer.open(stored);
        clear();
    }

    void clear() {
        index = new long[4 * INITIAL_SLOTS];
        keys = new byte[8 * INITIAL_SLOTS];
        starts = new int[INITIAL_SLOTS + 1];
        size = 0;
    }

    /** The bytes held. */
    long weight() {
        return (long) SLOT_BYTES * size + 2L * starts[size];
    }

    /** The key's slot, which is the next one if the key is new. */
    int slotOf(Object key) throws IOException {
        byte[] bytes;
        int length;
        if (text) {
            bytes = ((Text) key).getBytes();
            length = ((Text) key).getLength();
        } else {
            serialized.reset();
            serializer.serialize(key);
            bytes = serialized.getData();
            length = serialized.getLength();
        }
        long hash = hash(bytes, length);
        for (int at = home(hash); ; at = at + 2 & index.length - 1) {
            long entry = index[at + 1];
            if (entry == 0) {
                return insert(at, hash, bytes, length);
            }
            int slot = (int) entry - 1;
            // The hash of one word is one to one, so most keys are found without a look at their bytes.
            if (index[at] == hash && entry >>> 32 == length && (length <= Long.BYTES
                    || Arrays.equals(keys, starts[slot], starts[slot + 1], bytes, 0, length))) {
                return slot;
            }
        }
    }

    /** All slots, nearly in the order of their keys' bytes. Hadoop's sort is several times quicker for that. */
    int[] nearlySorted() {
        long slotMask = (Long.highestOneBit(size) << 1) - 1;
        long[] order = new long[size];
        Arrays.setAll(order, slot -> {
            long first = word(keys, starts[slot], Math.min(Long.BYTES, starts[slot + 1] - starts[slot]));
            return (Long.reverseBytes(first) ^ Long.MIN_VALUE) & ~slotMask | slot;
        });
        Arrays.sort(order);
        return Arrays.stream(order).mapToInt(entry -> (int) (entry & slotMask)).toArray();
    }

    /** The slot's key, in an object that the next call fills again. */
    Object key(int slot) throws IOException {
        int count = starts[slot + 1] - starts[slot];
        if (text) {
            reusedKey = reusedKey != null ? reusedKey : new Text();
            ((Text) reusedKey).set(keys, starts[slot], count);
        } else {
            stored.reset(keys, starts[slot], count);
            reusedKey = deserializer.deserialize(reusedKey);
        }
        return reusedKey;
    }

    private int insert(int at, long hash, byte[] bytes, int length) {
        int start = starts[size];
        if (keys.length - start < length) {
            keys = Arrays.copyOf(keys, Math.max(Math.addExact(start, length), 2 * keys.length));
        }
        System.arraycopy(bytes, 0, keys, start, length);
        starts[++size] = start + length;
        index[at] = hash;
        index[at + 1] = (long) length << 32 | size;
        if (size + 1 == starts.length) {
            grow();
        }
        return size - 1;
    }

    private int home(long keyHash) {
        return (int) (keyHash >>> Long.numberOfLeadingZeros(index.length - 1)) & ~1;
    }

    private static long hash(byte[] data, int count) {
        long hash = 0;
        for (int at = 0; at < count; at += Long.BYTES) {
            hash = (hash ^ hash >>> 32 ^ word(data, at, Math.min(Long.BYTES, count - at))) * MIX;
        }
        return hash;
    }

    private static long word(byte[] data, int at, int count) {
        if (data.length - at >= Long.BYTES) {
            return (long) WORDS.get(data, at) & -1L >>> Long.SIZE - Byte.SIZE * count;
        }
        long word = 0;
        for (int i = count - 1; i >= 0; i--) {
            word = word << Byte.SIZE | data[at + i] & 0xFF;
        }
        return word;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, 2 * size + 1);
        long[] old = index;
        index = new long[2 * old.length];
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                int at = home(old[from]);
                while (index[at + 1] != 0) {
                    at = at + 2 & index.length - 1;
                }
                index[at] = old[from];
                index[at + 1] = old[from + 1];
            }
        }
    }
}
