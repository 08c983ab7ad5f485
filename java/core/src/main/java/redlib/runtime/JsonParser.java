package redlib.runtime;

import java.util.Arrays;
import redlib.runtime.Layout.Kind;

/**
 * Reads a line of JSON into cells, as Python's {@code json.loads} would read it. Members that the layout does not name
 * are checked and passed over. Anything invalid, rare or unlike the layout throws {@link Unusual}.
 *
 * <p>The line lies in the memory's bytes and has a line end, at which every scan stops. Text with no escapes stays
 * there.
 */
public final class JsonParser {
    private static final int MAX_DEPTH = 100;
    /** Python can be set to refuse an integer of more than 640 digits. */
    private static final int MAX_NUMBER = 640;
    private static final long QUOTES = Words.repeat('"');
    private static final long BACKSLASHES = Words.repeat('\\');
    private static final long SPACES = Words.repeat(' ');
    private static final long TRUE = 0x65757274L;
    private static final long FALSE = 0x65736C6166L;
    private static final long NULL = 0x6C6C756EL;

    private final Memory memory;
    private int at;
    /** Whether the last number had neither a point nor an exponent. */
    private boolean whole;
    /** The items of the arrays that are being read, which cannot be laid out until they are counted. */
    private long[] pending = new long[64];
    private int pendingCount;

    public JsonParser(Memory memory) {
        this.memory = memory;
    }

    /** Reads the value that fills the line at {@code start}. {@link #position} is then that of the line end. */
    public long line(int start, Layout layout) {
        at = start;
        pendingCount = 0;
        long value = read(layout);
        byte next = peek();
        Usual.require(next == '\n' || next == '\r');
        return value;
    }

    public int position() {
        return at;
    }

    private long read(Layout layout) {
        Kind kind = layout.kind;
        if (kind == Kind.TEXT) {
            return text();
        }
        if (kind == Kind.INT || kind == Kind.FLOAT || kind == Kind.NUMBER) {
            return number(kind);
        }
        return kind == Kind.FIELDS ? fields(layout) : readOther(layout);
    }

    private long readOther(Layout layout) {
        switch (layout.kind) {
            case BOOL:
                boolean truth = takeWord(TRUE, 4);
                Usual.require(truth || takeWord(FALSE, 5));
                return truth ? 1 : 0;
            case NONE:
                Usual.require(takeWord(NULL, 4));
                return Cells.NONE;
            case OPTIONAL:
                return takeWord(NULL, 4) ? Cells.NONE : Cells.some(read(layout.item(0)));
            case MISSING:
                return read(layout.item(0));
            case LIST:
                return list(layout.item(0));
            case DICT:
                return dict(layout);
            default:
                throw Unusual.RECORD;
        }
    }

    private long fields(Layout layout) {
        int size = layout.parts.length;
        int first = memory.reserveCells(size);
        long record = memory.takeCells(first + size);
        Arrays.fill(memory.cells, first, first + size, Cells.MISSING);
        for (boolean more = open('{'); more; more = goOn('}')) {
            int position = positionOf(layout.names, key());
            if (position < 0) {
                skip(0);
            } else {
                long value = read(layout.parts[position]);
                Usual.require(value != Cells.MISSING);
                memory.cells[first + position] = value;
            }
        }
        for (int i = 0; i < size; i++) {
            Usual.require(memory.cells[first + i] != Cells.MISSING || layout.parts[i].kind == Kind.MISSING);
        }
        return record;
    }

    private int positionOf(byte[][] names, long key) {
        int length = View.length(key);
        for (int i = 0; i < names.length; i++) {
            if (names[i].length == length
                && Arrays.equals(names[i], 0, length, memory.bytes, View.start(key), View.end(key))) {
                return i;
            }
        }
        return -1;
    }

    private long list(Layout item) {
        int base = pendingCount;
        for (boolean more = open('['); more; more = goOn(']')) {
            long value = read(item);
            if (pendingCount == pending.length) {
                pending = Arrays.copyOf(pending, 2 * pendingCount);
            }
            pending[pendingCount++] = value;
        }
        int count = pendingCount - base;
        pendingCount = base;
        int first = memory.reserveCells(count);
        System.arraycopy(pending, base, memory.cells, first, count);
        return memory.takeCells(first + count);
    }

    private long dict(Layout layout) {
        long table = Tables.empty(memory);
        for (boolean more = open('{'); more; more = goOn('}')) {
            Usual.require(layout.parts[0].kind == Kind.TEXT);
            Tables.put(memory, table, layout.parts[0], key(), read(layout.parts[1]));
        }
        return table;
    }

    private void skip(int depth) {
        byte next = peek();
        if (next == '"') {
            text();
        } else if (next == '{' || next == '[') {
            Usual.require(depth < MAX_DEPTH);
            for (boolean more = open(next); more; more = goOn(next + 2)) {
                if (next == '{') {
                    key();
                }
                skip(depth + 1);
            }
        } else if (next <= '9') {
            numberText();
        } else {
            Usual.require(takeWord(TRUE, 4) || takeWord(FALSE, 5) || takeWord(NULL, 4));
        }
    }

    /** Enters an object or an array, and tells whether it has anything in it. Each closer is its opener plus two. */
    private boolean open(int opener) {
        expect(opener);
        if (peek() != opener + 2) {
            return true;
        }
        at++;
        return false;
    }

    private boolean goOn(int closer) {
        byte next = peek();
        Usual.require(next == ',' || next == closer);
        at++;
        return next == ',';
    }

    private long key() {
        long key = text();
        expect(':');
        return key;
    }

    private long text() {
        expect('"');
        int start = at;
        int end = plainEnd(memory.bytes, start);
        if (memory.bytes[end] != '"') {
            return escapedText(start, end);
        }
        at = end + 1;
        return View.between(start, end);
    }

    /** The next quote, backslash or control character. A borrow can spoil only the flags after the first. */
    private static int plainEnd(byte[] bytes, int from) {
        for (int position = from; ; position += 8) {
            long word = Words.get(bytes, position);
            long flags = ((word ^ QUOTES) - Words.ONES | (word ^ BACKSLASHES) - Words.ONES | word - SPACES)
                & ~word & Words.FLAGS;
            if (flags != 0) {
                return position + (Long.numberOfTrailingZeros(flags) >>> 3);
            }
        }
    }

    private long escapedText(int start, int firstEnd) {
        int length = 0;
        int from = start;
        for (int end = firstEnd; ; end = plainEnd(memory.bytes, from)) {
            int to = memory.reserveBytes(length + end - from + 4) + length;
            byte[] bytes = memory.bytes;
            System.arraycopy(bytes, from, bytes, to, end - from);
            to += end - from;
            if (bytes[end] == '"') {
                at = end + 1;
                return memory.takeBytes(to);
            }
            Usual.require(bytes[end] == '\\');
            at = end + 2;
            length = putUtf8(bytes, to, bytes[end + 1] == 'u' ? codePoint(bytes) : escaped(bytes[end + 1]))
                - memory.byteTop;
            from = at;
        }
    }

    private static int escaped(byte letter) {
        int index = "\"\\/bfnrt".indexOf(letter);
        Usual.require(index >= 0);
        return "\"\\/\b\f\n\r\t".charAt(index);
    }

    private int codePoint(byte[] bytes) {
        char unit = hex(bytes);
        if (!Character.isSurrogate(unit)) {
            return unit;
        }
        Usual.require(bytes[at++] == '\\' && bytes[at++] == 'u');
        char low = hex(bytes);
        Usual.require(Character.isSurrogatePair(unit, low));
        return Character.toCodePoint(unit, low);
    }

    private char hex(byte[] bytes) {
        int value = 0;
        for (int i = 0; i < 4; i++) {
            value = value << 4 | Character.digit(bytes[at++] & 0xFF, 16);
            Usual.require(value >= 0);
        }
        return (char) value;
    }

    private static int putUtf8(byte[] bytes, int to, int codePoint) {
        int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        bytes[to] = (byte) (following == 0 ? codePoint : 0xFF80 >> following | codePoint >> 6 * following);
        for (int i = 1; i <= following; i++) {
            bytes[to + i] = (byte) (0x80 | codePoint >> 6 * (following - i) & 0x3F);
        }
        return to + following + 1;
    }

    private long number(Kind kind) {
        long text = numberText();
        Usual.require(kind == Kind.NUMBER || whole == (kind == Kind.INT));
        if (!whole) {
            return Double.doubleToRawLongBits(Parsing.toFloat(memory, text));
        }
        long value = Parsing.toInt(memory, text);
        return kind == Kind.INT ? value : Cells.numberOfInt(value);
    }

    private long numberText() {
        int sign = peek() == '-' ? 1 : 0;
        byte[] bytes = memory.bytes;
        int start = at;
        int wholeEnd = digitsEnd(bytes, start + sign);
        int end = bytes[wholeEnd] == '.' ? digitsEnd(bytes, wholeEnd + 1) : wholeEnd;
        if ((bytes[end] | 0x20) == 'e') {
            end = digitsEnd(bytes, bytes[end + 1] == '+' || bytes[end + 1] == '-' ? end + 2 : end + 1);
        }
        boolean leadingZero = bytes[start + sign] == '0' & wholeEnd > start + sign + 1;
        Usual.require(!leadingZero && end - start <= MAX_NUMBER);
        whole = end == wholeEnd;
        at = end;
        return View.between(start, end);
    }

    private static int digitsEnd(byte[] bytes, int from) {
        int end = Parsing.skipDigits(bytes, from, Integer.MAX_VALUE);
        Usual.require(end > from);
        return end;
    }

    private boolean takeWord(long word, int length) {
        peek();
        if (Words.first(Words.get(memory.bytes, at), length) != word) {
            return false;
        }
        at += length;
        return true;
    }

    private void expect(int mark) {
        Usual.require(peek() == mark);
        at++;
    }

    /** Passes over spaces, and gives the next byte. */
    private byte peek() {
        byte next = memory.bytes[at];
        while (next == ' ' || next == '\t') {
            next = memory.bytes[++at];
        }
        return next;
    }
}
