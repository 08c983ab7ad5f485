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
    private static final int STRETCH = 1024;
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

    private Utf8() {
    }

    public static boolean isValid(byte[] bytes, int start, int end) {
        long state = WHOLE;
        int at = start;
        int[] listed = end - start < STRETCH ? null : new int[STRETCH / Long.BYTES];
        for (; at <= end - STRETCH; at += STRETCH) {
            if (state != WHOLE || !isAscii(bytes, at)) {
                int count = listNonAscii(bytes, at, listed);
                for (int i = 0; i < count; i++) {
                    state = step(state, Words.get(bytes, listed[i]));
                }
            }
        }
        for (; at < end; at++) {
            state = NEXT[bytes[at] & 0xFF] >>> state & 63;
        }
        return state == WHOLE;
    }

    private static boolean isAscii(byte[] bytes, int start) {
        long any = 0;
        for (int at = start; at < start + STRETCH && (any & Words.FLAGS) == 0; at += 32) {
            any = Words.get(bytes, at) | Words.get(bytes, at + 8) | Words.get(bytes, at + 16) | Words.get(bytes, at + 24);
        }
        return (any & Words.FLAGS) == 0;
    }

    /** Lists the words that hold or follow a non-ASCII byte, and the first. A branch for each would mispredict. */
    private static int listNonAscii(byte[] bytes, int start, int[] listed) {
        int count = 0;
        long previous = Words.FLAGS;
        for (int at = start; at < start + STRETCH; at += Long.BYTES) {
            long flags = Words.get(bytes, at) & Words.FLAGS;
            listed[count] = at;
            count += (int) (-(flags >>> 7 | previous >>> 63) >>> 63);
            previous = flags;
        }
        return count;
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
