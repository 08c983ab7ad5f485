package redlib.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Works on bytes eight at a time, as little-endian words. A "flag" is the top bit of a byte. */
public final class Words {
    public static final long ONES = 0x0101010101010101L;
    public static final long FLAGS = 0x8080808080808080L;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {
    }

    public static long get(byte[] bytes, int at) {
        return (long) WORD.get(bytes, at);
    }

    public static void set(byte[] bytes, int at, long word) {
        WORD.set(bytes, at, word);
    }

    /** Eight copies of a byte. */
    public static long repeat(int value) {
        return (value & 0xFF) * ONES;
    }

    /** Keeps the first {@code count} bytes of a word, for a count from 0 to 7. */
    public static long first(long word, int count) {
        return word & ~(-1L << (count << 3));
    }

    /** Flags exactly the bytes in which two words agree. */
    public static long equal(long word, long pattern) {
        long difference = word ^ pattern;
        return ~((difference & ~FLAGS) + ~FLAGS | difference) & FLAGS;
    }

    /** The lowest bit of the first byte in which two words agree, or 0. */
    public static long firstEqual(long word, long pattern) {
        long difference = word ^ pattern;
        return Long.lowestOneBit(difference - ONES & ~difference & FLAGS) >>> 7;
    }

    /** Packs a word's flags into eight bits, the first byte's lowest. */
    public static long pack(long flags) {
        return flags * 0x0002040810204081L >>> 56;
    }

    /** A bit for each of up to 32 bytes from {@code at}, set where the byte has the value. */
    public static long find(byte[] bytes, int at, int count, int value) {
        long pattern = repeat(value);
        long found = pack(equal(get(bytes, at), pattern))
            | pack(equal(get(bytes, at + 8), pattern)) << 8
            | pack(equal(get(bytes, at + 16), pattern)) << 16
            | pack(equal(get(bytes, at + 24), pattern)) << 24;
        return found & ~(-1L << count);
    }
}
