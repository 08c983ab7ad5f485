package redlib.runtime;

/** Tells whether bytes are UTF-8 by Python's strict rules: no overlong form, no surrogate, nothing past U+10FFFF. */
public final class Utf8 {
    // A state is a shift: the byte's entry in NEXT holds, at that shift, the six bits of the state that follows.
    private static final int WHOLE = 6;
    private static final int ONE_LEFT = 12;
    private static final int TWO_LEFT = 18;
    private static final int THREE_LEFT = 24;
    private static final int AFTER_E0 = 30;
    private static final int AFTER_ED = 36;
    private static final int AFTER_F0 = 42;
    private static final int AFTER_F4 = 48;
    private static final int STRETCH = 32;
    private static final int TILE = 1 << 14;
    private static final long[] NEXT = new long[256];

    static {
        allow(WHOLE, 0x00, 0x7F, WHOLE);
        allow(WHOLE, 0xC2, 0xDF, ONE_LEFT);
        allow(WHOLE, 0xE0, 0xE0, AFTER_E0);
        allow(WHOLE, 0xE1, 0xEC, TWO_LEFT);
        allow(WHOLE, 0xED, 0xED, AFTER_ED);
        allow(WHOLE, 0xEE, 0xEF, TWO_LEFT);
        allow(WHOLE, 0xF0, 0xF0, AFTER_F0);
        allow(WHOLE, 0xF1, 0xF3, THREE_LEFT);
        allow(WHOLE, 0xF4, 0xF4, AFTER_F4);
        allow(ONE_LEFT, 0x80, 0xBF, WHOLE);
        allow(TWO_LEFT, 0x80, 0xBF, ONE_LEFT);
        allow(THREE_LEFT, 0x80, 0xBF, TWO_LEFT);
        allow(AFTER_E0, 0xA0, 0xBF, ONE_LEFT);
        allow(AFTER_ED, 0x80, 0x9F, ONE_LEFT);
        allow(AFTER_F0, 0x90, 0xBF, TWO_LEFT);
        allow(AFTER_F4, 0x80, 0x8F, TWO_LEFT);
    }

    // A tile's bytes, and the same one place back.
    private final byte[] tile = new byte[TILE];
    private final byte[] previous = new byte[TILE];

    /** As {@link #isValid}, and quicker for a long text whose characters have one or two bytes. */
    public boolean isValidBlock(byte[] bytes, int start, int end) {
        for (int at = skipAscii(bytes, start, end); at < end; at = skipAscii(bytes, at, end)) {
            int length = Math.min(TILE - 1, end - at);
            for (int back = 0; back < 3 && at + length < end && bytes[at + length] < -64; back++) {
                length--;
            }
            if (!hasOnlyShortCharacters(bytes, at, length) && !isValid(bytes, at, at + length)) {
                return false;
            }
            at += length;
        }
        return true;
    }

    private boolean hasOnlyShortCharacters(byte[] bytes, int start, int length) {
        System.arraycopy(bytes, start, tile, 0, length);
        System.arraycopy(bytes, start, previous, 1, length);
        tile[length] = 0;
        previous[0] = 0;
        flagOthers(tile, previous, length + 1);
        return Bitmap.isZero(previous, 0, length + 1);
    }

    /** Replaces each earlier byte by a flag. The JIT turns this loop into vector instructions. */
    private static void flagOthers(byte[] bytes, byte[] earlier, int count) {
        for (int i = 0; i < count; i++) {
            // Each term has its answer in bit 7: is a lead byte, is a continuation, and is not C2 to DF.
            int first = earlier[i];
            int leads = first & first + 0xC0;
            int continues = bytes[i] & bytes[i] + 0x40;
            earlier[i] = (byte) ((leads ^ continues | leads & (first + 0x3E | ~(first + 0x20))) & 0x80);
        }
    }

    public static boolean isValid(byte[] bytes, int start, int end) {
        long state = WHOLE;
        int at = start;
        while (at <= end - STRETCH) {
            if (state == WHOLE) {
                at = skipTwoByteText(bytes, skipAscii(bytes, at, end), end);
            }
            // Longer characters tend to come together, so the automaton keeps on while it meets them.
            for (long longLeads = 1; longLeads != 0 && at <= end - STRETCH; at += STRETCH) {
                longLeads = 0;
                for (int offset = 0; offset < STRETCH; offset += Long.BYTES) {
                    long word = Words.get(bytes, at + offset);
                    state = step(state, word);
                    longLeads |= word & word << 1 & word << 2 & Words.FLAGS;
                }
            }
        }
        for (; at < end; at++) {
            state = NEXT[bytes[at] & 0xFF] >>> state & 63;
        }
        return state == WHOLE;
    }

    private static int skipAscii(byte[] bytes, int start, int end) {
        int at = start;
        for (; at <= end - STRETCH; at += STRETCH) {
            long any = Words.get(bytes, at) | Words.get(bytes, at + 8)
                | Words.get(bytes, at + 16) | Words.get(bytes, at + 24);
            if ((any & Words.FLAGS) != 0) {
                break;
            }
        }
        return at;
    }

    /** Passes valid characters of one or two bytes, as European and Middle Eastern text has, and stops between two. */
    private static int skipTwoByteText(byte[] bytes, int start, int end) {
        int last = start + Math.min(end - start - Long.BYTES, 1 << 13);
        long wanted = 0;
        int at = start;
        for (; at <= last; at += Long.BYTES) {
            long word = Words.get(bytes, at);
            long leads = word & word << 1;
            long notTwoByte = word << 2 | ~((word & 0x1E * Words.ONES) + ~Words.FLAGS);
            if (((word ^ leads ^ (leads << 8 | wanted) | leads & notTwoByte) & Words.FLAGS) != 0) {
                break;
            }
            wanted = leads >>> 56;
        }
        return at - (int) (wanted >>> 7);
    }

    private static long step(long from, long word) {
        long state = from;
        for (int shift = 0; shift < 64; shift += 8) {
            state = NEXT[(int) (word >>> shift) & 0xFF] >>> state;
        }
        return state & 63;
    }

    private static void allow(int state, int firstByte, int lastByte, int next) {
        for (int value = firstByte; value <= lastByte; value++) {
            NEXT[value] |= (long) next << state;
        }
    }
}
