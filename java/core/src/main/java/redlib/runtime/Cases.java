package redlib.runtime;

/** One of Python's changes of case, by a table that the running Python made. */
public final class Cases {
    private static final int PAGE_BITS = 8;
    private static final int CAPITAL_SIGMA = 0x3A3;
    private static final int SMALL_SIGMA = 0x3C3;
    /** The UTF-8 of a final sigma, as an entry of the table. */
    private static final long FINAL_SIGMA = 2L << 56 | 0x82CF;
    /** No character's UTF-8 grows by more. */
    private static final int GROWTH = 3;

    /** For each character that changes, the UTF-8 that it becomes, with the length in the last byte. */
    private final long[][] pages = new long[Character.MAX_CODE_POINT + 1 >> PAGE_BITS][];
    private final long belowFirst;
    private final long belowLast;
    private final boolean minds;

    /** Takes the list of each code point that changes, with its new text. */
    public Cases(Memory memory, long changes) {
        for (int i = 0; i < View.length(changes); i++) {
            long pair = Sequences.at(memory, changes, i);
            int codePoint = (int) Sequences.at(memory, pair, 0);
            long text = Sequences.at(memory, pair, 1);
            if (pages[codePoint >> PAGE_BITS] == null) {
                pages[codePoint >> PAGE_BITS] = new long[1 << PAGE_BITS];
            }
            pages[codePoint >> PAGE_BITS][codePoint & 0xFF] = (long) View.length(text) << 56
                | Words.first(Words.get(memory.bytes, View.start(text)), View.length(text));
        }
        int first = entry('a') == 0 ? 'A' : 'a';
        belowFirst = Words.repeat(0x80 - first);
        belowLast = Words.repeat(0x80 - first - 26);
        // Case folding changes a final sigma; lower case is the one that makes them.
        minds = first == 'A' && entry(SMALL_SIGMA - 1) == 0;
    }

    public long apply(Memory memory, long text) {
        int to = memory.reserveBytes(View.length(text));
        byte[] bytes = memory.bytes;
        int from = View.start(text);
        int length = View.length(text);
        long any = 0;
        int done = 0;
        for (; done <= length - Long.BYTES; done += Long.BYTES) {
            long word = Words.get(bytes, from + done);
            any |= word;
            Words.set(bytes, to + done, flipAscii(word));
        }
        long last = Words.first(Words.get(bytes, from + done), length - done);
        Words.set(bytes, to + done, flipAscii(last));
        return ((any | last) & Words.FLAGS) == 0 ? memory.takeBytes(to + length) : applyToAny(memory, text);
    }

    /** Python's {@code title}, on the table for title case; with no table of cased characters, {@code capitalize}. */
    public long title(Memory memory, long text, Cases lower, long cased) {
        int to = memory.reserveBytes(Math.multiplyExact(GROWTH, View.length(text)));
        byte[] bytes = memory.bytes;
        boolean inWord = false;
        for (int at = View.start(text); at < View.end(text); at += Characters.width(bytes[at])) {
            to = (inWord ? lower : this).change(bytes, text, at, to);
            inWord = View.length(cased) == 0 || Classes.verdict(bytes, at, cased) == Classes.PASSES;
        }
        return memory.takeBytes(to);
    }

    private long applyToAny(Memory memory, long text) {
        int to = memory.reserveBytes(Math.multiplyExact(GROWTH, View.length(text)));
        byte[] bytes = memory.bytes;
        int end = View.end(text);
        for (int at = View.start(text); at < end;) {
            if (bytes[at] < 0) {
                to = change(bytes, text, at, to);
                at += Characters.width(bytes[at]);
            } else {
                long word = Words.get(bytes, at);
                int ascii = Math.min(end - at, Long.numberOfTrailingZeros(word & Words.FLAGS) >>> 3);
                Words.set(bytes, to, flipAscii(word));
                at += ascii;
                to += ascii;
            }
        }
        return memory.takeBytes(to);
    }

    /** Right for the bytes before the first that is not ASCII. */
    private long flipAscii(long word) {
        return word ^ (word + belowFirst & ~(word + belowLast) & Words.FLAGS) >>> 2;
    }

    /** Writes what one character becomes, and gives the end of that. */
    private int change(byte[] bytes, long text, int at, int to) {
        int codePoint = Characters.codePoint(bytes, at);
        long entry = codePoint == CAPITAL_SIGMA && minds && endsWord(bytes, text, at) ? FINAL_SIGMA : entry(codePoint);
        Words.set(bytes, to, entry == 0 ? Words.get(bytes, at) : entry);
        return to + (entry == 0 ? Characters.width(bytes[at]) : (int) (entry >>> 56));
    }

    private long entry(int codePoint) {
        long[] page = pages[codePoint >> PAGE_BITS];
        return page == null ? 0 : page[codePoint & 0xFF];
    }

    /** Unicode's rule for a final sigma: a cased character before it and none after, past any that are ignored. */
    private boolean endsWord(byte[] bytes, long text, int sigma) {
        int before = sigma;
        while (before > View.start(text) && isIgnored(bytes[before - 1])) {
            before--;
        }
        int after = sigma + 2;
        while (after < View.end(text) && isIgnored(bytes[after])) {
            after++;
        }
        return before > View.start(text) && isCased(bytes, Characters.previous(bytes, before))
            && !(after < View.end(text) && isCased(bytes, after));
    }

    private static boolean isIgnored(byte ascii) {
        return "'.:^`".indexOf(ascii) >= 0;
    }

    /** Knows ASCII, capitals, small Greek letters and guillemets, and throws for the rest. */
    private boolean isCased(byte[] bytes, int at) {
        int codePoint = Characters.codePoint(bytes, at);
        if (entry(codePoint) != 0 || codePoint >= 'a' && codePoint <= 'z' || codePoint >= 0x3AC && codePoint <= 0x3CE) {
            return true;
        }
        Usual.require(codePoint < 0x80 || codePoint == 0xAB || codePoint == 0xBB);
        return false;
    }
}
