package redlib.runtime;

import java.util.Arrays;

/**
 * Where one byte occurs in a block: a bit for each byte of an array. Marking a whole block in tight loops costs far
 * less than searching each of its lines.
 */
public final class Bitmap {
    /** How many bytes {@link #find} can look at. */
    public static final int REACH = 56;

    private static final byte[] ZEROS = new byte[4096];

    private byte[] flags = new byte[0];
    private byte[] bits = new byte[0];

    /** Marks a byte in a block, and tells whether it occurs. Bits just outside the block are clear. */
    public boolean mark(byte[] bytes, long block, int value) {
        int start = View.start(block);
        int end = View.end(block);
        if (flags.length < end + Memory.SLACK) {
            flags = new byte[end + Memory.SLACK + Math.min(end, 1 << 17)];
            bits = new byte[flags.length >>> 3];
        }
        Arrays.fill(flags, start & ~63, start, (byte) 0);
        Arrays.fill(flags, end, end + Memory.SLACK, (byte) 0);
        flag(bytes, flags, start, end, (byte) value);
        if (firstFlag(flags, start, end) == end) {
            return false;
        }
        pack(flags, bits, (start & ~63) >>> 3, end + Memory.SLACK >>> 3);
        return true;
    }

    /** The JIT turns this loop into vector instructions, as it would not one with a comparison. */
    private static void flag(byte[] bytes, byte[] flags, int start, int end, byte value) {
        for (int at = start; at < end; at++) {
            int difference = bytes[at] ^ value;
            flags[at] = (byte) (difference - 1 & ~difference & 0x80);
        }
    }

    /** The place of the first byte that is not 0, or {@code end}. */
    static int firstFlag(byte[] flags, int start, int end) {
        for (int at = start; at < end; at += ZEROS.length) {
            int length = Math.min(ZEROS.length, end - at);
            int found = Arrays.mismatch(flags, at, at + length, ZEROS, 0, length);
            if (found >= 0) {
                return at + found;
            }
        }
        return end;
    }

    private static void pack(byte[] flags, byte[] bits, int firstWord, int endWord) {
        for (int word = firstWord; word < endWord; word++) {
            bits[word] = (byte) Words.pack(Words.get(flags, word << 3));
        }
    }

    /** The bits of the 64 bytes from a multiple of 8. Only for a block in which the byte occurs. */
    public long word(int at) {
        return Words.get(bits, at >>> 3);
    }

    /** The bits of up to {@link #REACH} bytes from anywhere. Only for a block in which the byte occurs. */
    long find(int at, int count) {
        return word(at) >>> (at & 7) & (1L << count) - 1;
    }
}
