package redlib.runtime;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import redlib.runtime.Layout.Kind;

/**
 * Reads lines of JSON into cells, as Python's {@code json.loads} would read them. Members that the layout does not name
 * are checked and passed over. Anything invalid, rare or unlike the layout throws {@link Unusual}.
 *
 * <p>A line lies in the memory's bytes and has a line end. Text with no escapes stays there.
 */
public final class JsonParser {
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final Memory memory;
    private final Layout whole;
    private final Leads outerLeads = new Leads();
    private final Map<Layout, Leads> innerLeads = new IdentityHashMap<>();
    private int at;
    /** The items of the arrays that are being read, which cannot be laid out until they are counted. */
    private long[] pending = new long[64];
    private int pendingCount;

    public JsonParser(Memory memory, Layout layout) {
        this.memory = memory;
        this.whole = layout;
    }

    /** Reads the value that fills the line at {@code start}. {@link #position} is then that of the line end. */
    public long line(int start) {
        at = JsonSyntax.pastSpaces(memory.bytes, start);
        pendingCount = 0;
        long value = whole.kind == Kind.FIELDS ? fields(whole, outerLeads) : read(whole);
        if (memory.bytes[at] != '\n') {
            at = JsonSyntax.pastSpaces(memory.bytes, at);
            Usual.require(memory.bytes[at] == '\n' || memory.bytes[at] == '\r');
        }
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
        return kind == Kind.INT || kind == Kind.FLOAT || kind == Kind.NUMBER ? number(kind) : readOther(layout);
    }

    private long readOther(Layout layout) {
        switch (layout.kind) {
            case BOOL:
                boolean truth = takeWord('t');
                Usual.require(truth || takeWord('f'));
                return truth ? 1 : 0;
            case NONE:
                Usual.require(takeWord('n'));
                return Cells.NONE;
            case OPTIONAL:
                return takeWord('n') ? Cells.NONE : Cells.some(read(layout.item(0)));
            case MISSING:
                return read(layout.item(0));
            case FIELDS:
                return fields(layout, innerLeads.computeIfAbsent(layout, unknown -> new Leads()));
            case LIST:
                return list(layout.item(0));
            case DICT:
                return dict(layout);
            default:
                throw Unusual.RECORD;
        }
    }

    private long fields(Layout layout, Leads leads) {
        int size = layout.parts.length;
        int first = memory.reserveCells(size);
        long record = memory.takeCells(first + size);
        int filled = 0;
        for (int i = 0; i < size; i++) {
            memory.cells[first + i] = Cells.MISSING;
        }
        for (JsonLead lead = follow(null, layout, leads); lead != null; lead = follow(lead, layout, leads)) {
            if (lead.field < 0) {
                at = JsonSyntax.pastValue(memory.bytes, at, 0);
            } else {
                long value = read(layout.parts[lead.field]);
                Usual.require(value != Cells.MISSING);
                filled += memory.cells[first + lead.field] == Cells.MISSING ? 1 : 0;
                memory.cells[first + lead.field] = value;
            }
        }
        for (int i = 0; filled < size && i < size; i++) {
            Usual.require(memory.cells[first + i] != Cells.MISSING || layout.parts[i].kind == Kind.MISSING);
        }
        return record;
    }

    /** Moves to the value of the member after {@code previous}, or leaves the object and gives null. */
    private JsonLead follow(JsonLead previous, Layout layout, Leads leads) {
        byte[] bytes = memory.bytes;
        JsonLead expected = previous == null ? leads.first : previous.next;
        if (expected != null && expected.isAt(bytes, at) && bytes[at + expected.length] > ' ') {
            at += expected.length;
            return expected;
        }
        if (previous != null && bytes[at] == '}') {
            at++;
            return null;
        }
        return learn(previous, layout, leads);
    }

    private JsonLead learn(JsonLead previous, Layout layout, Leads leads) {
        int start = at;
        if (!(previous == null ? open('{', '}') : goOn('}'))) {
            return null;
        }
        long key = key();
        JsonLead lead = leads.find(memory.bytes, start, at);
        if (lead == null) {
            lead = leads.add(memory.bytes, start, at, layout.fieldNamed(memory.bytes, key));
        }
        if (previous == null) {
            leads.first = lead;
        } else {
            previous.next = lead;
        }
        return lead;
    }

    private long list(Layout item) {
        int base = pendingCount;
        for (boolean more = open('[', ']'); more; more = goOn(']')) {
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
        for (boolean more = open('{', '}'); more; more = goOn('}')) {
            Usual.require(layout.parts[0].kind == Kind.TEXT);
            Tables.put(memory, table, layout.parts[0], key(), read(layout.parts[1]));
        }
        return table;
    }

    /** Enters an object or an array, and tells whether it has anything in it. */
    private boolean open(int opener, int closer) {
        at = JsonSyntax.pastMark(memory.bytes, at, opener);
        return !take(closer);
    }

    /** Moves to the next item, or else leaves the object or the array. */
    private boolean goOn(int closer) {
        at = JsonSyntax.pastSpaces(memory.bytes, at);
        if (take(closer)) {
            return false;
        }
        at = JsonSyntax.pastMark(memory.bytes, at, ',');
        return true;
    }

    private boolean take(int mark) {
        if (memory.bytes[at] != mark) {
            return false;
        }
        at++;
        return true;
    }

    private boolean takeWord(int initial) {
        if (memory.bytes[at] != initial) {
            return false;
        }
        at = JsonSyntax.pastWord(memory.bytes, at);
        return true;
    }

    private long key() {
        long key = text();
        at = JsonSyntax.pastMark(memory.bytes, at, ':');
        return key;
    }

    private long number(Kind kind) {
        int start = at;
        int integerEnd = JsonSyntax.pastInteger(memory.bytes, start);
        at = JsonSyntax.pastFraction(memory.bytes, integerEnd);
        long text = View.between(start, at);
        if (at > integerEnd) {
            Usual.require(kind != Kind.INT);
            return Double.doubleToRawLongBits(Parsing.toFloat(memory, text));
        }
        Usual.require(kind != Kind.FLOAT);
        long value = Parsing.toInt(memory, text);
        return kind == Kind.INT ? value : Cells.numberOfInt(value);
    }

    private long text() {
        byte[] bytes = memory.bytes;
        Usual.require(bytes[at] == '"');
        int start = at + 1;
        int end = JsonSyntax.pastPlain(bytes, start);
        if (bytes[end] != '"') {
            return unescapedText();
        }
        at = end + 1;
        return View.between(start, end);
    }

    /** No escape is shorter than the UTF-8 that it stands for, so the text's own length is room enough. */
    private long unescapedText() {
        int from = at + 1;
        at = JsonSyntax.pastText(memory.bytes, at);
        int to = memory.reserveBytes(at - from);
        byte[] bytes = memory.bytes;
        while (from < at - 1) {
            if (bytes[from] != '\\') {
                bytes[to++] = bytes[from++];
            } else if (bytes[from + 1] != 'u') {
                bytes[to++] = (byte) ESCAPED.charAt(JsonSyntax.ESCAPES.indexOf(bytes[from + 1]));
                from += 2;
            } else {
                int codePoint = codePoint(bytes, from);
                to = putUtf8(bytes, to, codePoint);
                from += 6 * Character.charCount(codePoint);
            }
        }
        return memory.takeBytes(to);
    }

    private static int codePoint(byte[] bytes, int escape) {
        char unit = JsonSyntax.codeUnit(bytes, escape);
        if (!Character.isSurrogate(unit)) {
            return unit;
        }
        char low = JsonSyntax.codeUnit(bytes, escape + 6);
        Usual.require(Character.isSurrogatePair(unit, low));
        return Character.toCodePoint(unit, low);
    }

    private static int putUtf8(byte[] bytes, int to, int codePoint) {
        int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        bytes[to] = (byte) (following == 0 ? codePoint : 0xFF80 >> following | codePoint >> 6 * following);
        for (int i = 1; i <= following; i++) {
            bytes[to + i] = (byte) (0x80 | codePoint >> 6 * (following - i) & 0x3F);
        }
        return to + following + 1;
    }

    /** The leads met in the objects of one layout. A lead that is found again still knows what follows it. */
    private static final class Leads {
        private final JsonLead[] byHash = new JsonLead[256];
        private JsonLead first;

        JsonLead find(byte[] bytes, int start, int end) {
            JsonLead lead = byHash[slot(bytes, start, end)];
            return lead != null && lead.length == end - start && lead.isAt(bytes, start) ? lead : null;
        }

        JsonLead add(byte[] bytes, int start, int end, int field) {
            JsonLead lead = new JsonLead(bytes, start, end, field);
            byHash[slot(bytes, start, end)] = lead;
            return lead;
        }

        private static int slot(byte[] bytes, int start, int end) {
            long head = Words.first(Words.get(bytes, start), Math.min(7, end - start));
            long tail = end - start < 8 ? 0 : Words.get(bytes, end - 8);
            return (int) ((head + 31 * tail) * 0x9E3779B97F4A7C15L >>> 56);
        }
    }
}
