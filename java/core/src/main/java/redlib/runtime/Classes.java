package redlib.runtime;

/**
 * Python's {@code isalpha} and its like, by a table that the running Python made: a byte for each code point.
 *
 * <p>A text passes if none of its characters {@link #FAILS} and at least one {@link #PASSES}.
 */
public final class Classes {
    static final int FAILS = 0;
    static final int PASSES = 1;

    private Classes() {
    }

    public static boolean test(Memory memory, long text, long table) {
        byte[] bytes = memory.bytes;
        boolean passes = false;
        for (int at = View.start(text); at < View.end(text); at += Characters.width(bytes[at])) {
            int verdict = verdict(bytes, at, table);
            if (verdict == FAILS) {
                return false;
            }
            passes |= verdict == PASSES;
        }
        return passes;
    }

    /** Throws for the rare code points that lie past the table. */
    static int verdict(byte[] bytes, int at, long table) {
        int codePoint = Characters.codePoint(bytes, at);
        Usual.require(codePoint < View.length(table));
        return bytes[View.start(table) + codePoint];
    }
}
