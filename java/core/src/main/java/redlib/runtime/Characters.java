package redlib.runtime;

/** Text by code point: its length, indexes and slices. */
public final class Characters {
    /** Counting this far from an end of a text is quicker than keeping a {@link Bookmarks bookmark} in it. */
    private static final int NEAR = 128;

    private Characters() {
    }

    public static long length(Memory memory, long text) {
        return View.length(text) <= NEAR ? count(memory.bytes, View.start(text), View.end(text))
            : memory.bookmarks.length(memory.bytes, text);
    }

    /** Python's {@code text[index]}. */
    public static long get(Memory memory, long text, long index) {
        int at = address(memory, text, index);
        if (at < View.start(text) || at >= View.end(text)) {
            throw Raised.INDEX_ERROR;
        }
        return View.of(at, width(memory.bytes[at]));
    }

    /** Python's {@code text[start:stop]}. */
    public static long slice(Memory memory, long text, long start, long stop) {
        int from = Math.max(View.start(text), address(memory, text, start));
        return View.between(from, Math.max(from, address(memory, text, stop)));
    }

    /** The first character of a text that is not empty. */
    public static long first(Memory memory, long text) {
        return View.of(View.start(text), width(memory.bytes[View.start(text)]));
    }

    /** Python's {@code list(text)}. */
    public static long all(Memory memory, long text) {
        int top = memory.reserveCells(View.length(text));
        for (int at = View.start(text); at < View.end(text); at += width(memory.bytes[at])) {
            memory.cells[top++] = View.of(at, width(memory.bytes[at]));
        }
        return memory.takeCells(top);
    }

    public static long ord(Memory memory, long text) {
        Usual.require(View.length(text) > 0 && first(memory, text) == text);
        return codePoint(memory.bytes, View.start(text));
    }

    public static long chr(Memory memory, long codePoint) {
        Usual.require(codePoint >= 0 && codePoint <= Character.MAX_CODE_POINT
            && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE));
        if (codePoint >= 0x80) {
            return Texts.of(memory, Character.toString((int) codePoint));
        }
        int at = memory.reserveBytes(1);
        memory.bytes[at] = (byte) codePoint;
        return memory.takeBytes(at + 1);
    }

    /** The index in a text at which a view of part of it starts, or ends. */
    public static long indexOfPart(Memory memory, long text, long part, boolean end) {
        return indexOf(memory, text, end ? View.end(part) : View.start(part));
    }

    /** The index of the character at an address. */
    static int indexOf(Memory memory, long text, int address) {
        return address - View.start(text) <= NEAR ? count(memory.bytes, View.start(text), address)
            : memory.bookmarks.indexOf(memory.bytes, text, address);
    }

    static int width(byte lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead << 24);
    }

    static int codePoint(byte[] bytes, int at) {
        int lead = bytes[at];
        if (lead >= 0) {
            return lead;
        }
        int two = (lead & 0x1F) << 6 | bytes[at + 1] & 0x3F;
        if (lead < (byte) 0xE0) {
            return two;
        }
        int three = two << 6 | bytes[at + 2] & 0x3F;
        return lead < (byte) 0xF0 ? three : (three & 0x7FFF) << 6 | bytes[at + 3] & 0x3F;
    }

    /** The address of the character that ends at an address. */
    static int previous(byte[] bytes, int end) {
        int at = end - 1;
        while (bytes[at] < (byte) 0xC0) {
            at--;
        }
        return at;
    }

    static int count(byte[] bytes, int start, int end) {
        int count = end - start;
        int at = start;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            count -= continuations(Words.get(bytes, at));
        }
        return count - continuations(Words.first(Words.get(bytes, at), end - at));
    }

    /** The address some characters on from another: at most the text's end, and -1 for any before its start. */
    static int move(byte[] bytes, long text, int from, int characters) {
        int at = from;
        int left = characters;
        for (; left < 0; left++) {
            if (at == View.start(text)) {
                return -1;
            }
            at = previous(bytes, at);
        }
        while (left > 0 && at < View.end(text)) {
            int ascii = Math.min(left, Long.numberOfTrailingZeros(Words.get(bytes, at) & Words.FLAGS) >>> 3);
            at += ascii == 0 ? width(bytes[at]) : ascii;
            left -= Math.max(ascii, 1);
        }
        return Math.min(at, View.end(text));
    }

    private static int address(Memory memory, long text, long index) {
        if (index >= View.length(text)) {
            return View.end(text);
        }
        if (index < -View.length(text)) {
            return -1;
        }
        if (Math.abs(index) > NEAR) {
            return memory.bookmarks.address(memory.bytes, text, (int) index);
        }
        return move(memory.bytes, text, index < 0 ? View.end(text) : View.start(text), (int) index);
    }

    private static int continuations(long word) {
        return Long.bitCount(word & ~(word << 1) & Words.FLAGS);
    }
}
