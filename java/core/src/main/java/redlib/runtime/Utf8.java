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
    private static final int WINDOW = 128;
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

    private final byte[] tile = new byte[TILE + 1];
    /** The tile one place back, and then its flags. */
    private final byte[] flags = new byte[TILE + 1];

    public static boolean isValid(byte[] bytes, int start, int end) {
        long state = WHOLE;
        int at = skipAscii(bytes, start, end);
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            state = step(state, Words.get(bytes, at));
        }
        for (; at < end; at++) {
            state = NEXT[bytes[at] & 0xFF] >>> state & 63;
        }
        return state == WHOLE;
    }

    /** As {@link #isValid}, for a long text. The automaton sees only what is not plainly one or two bytes long. */
    public boolean isValidBlock(byte[] bytes, int start, int end) {
        for (int at = skipAscii(bytes, start, end); at < end; at = skipAscii(bytes, at, end)) {
            int length = boundary(bytes, at + Math.min(TILE, end - at), end) - at;
            System.arraycopy(bytes, at, tile, 0, length);
            System.arraycopy(bytes, at, flags, 1, length);
            tile[length] = 0;
            flags[0] = 0;
            flagOddPairs(tile, flags, length + 1);
            for (int odd = Bitmap.firstFlag(flags, 0, length + 1); odd <= length;) {
                int stop = boundary(tile, Math.min(odd + WINDOW, length), length);
                if (!isValid(tile, Math.max(0, odd - 1), stop)) {
                    return false;
                }
                odd = Bitmap.firstFlag(flags, stop == length ? stop + 1 : stop, length + 1);
            }
            at += length;
        }
        return true;
    }

    /** The start of the character that a position is in. */
    private static int boundary(byte[] bytes, int position, int end) {
        int at = position;
        while (at < end && at > position - 3 && bytes[at] < (byte) 0xC0) {
            at--;
        }
        return at;
    }

    /**
     * Flags each byte that, with the one before it, cannot be in a text of one- and two-byte characters. The JIT turns
     * this loop into vector instructions.
     */
    private static void flagOddPairs(byte[] bytes, byte[] before, int count) {
        for (int i = 0; i < count; i++) {
            // Each of these has its answer in bit 7.
            int leads = before[i] & before[i] + 0xC0;
            int notC2ToDf = before[i] + 0x3E | ~(before[i] + 0x20);
            int continues = bytes[i] & bytes[i] + 0x40;
            before[i] = (byte) ((leads ^ continues | leads & notC2ToDf) & 0x80);
        }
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
