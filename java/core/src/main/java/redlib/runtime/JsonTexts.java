package redlib.runtime;

/** Python's {@code json.loads}, for one place in a mapper. */
public final class JsonTexts {
    private final JsonParser parser;

    public JsonTexts(Memory memory, Layout layout) {
        parser = new JsonParser(memory, layout);
    }

    /** The parser reads lines, so it is given a copy with a line end. */
    public long load(Memory memory, long text) {
        int start = Texts.push(memory, text);
        int end = memory.reserveBytes(1);
        memory.bytes[end] = '\n';
        memory.takeBytes(end + 1);
        long value = parser.line(start);
        for (int at = parser.position(); at < end; at++) {
            Usual.require(memory.bytes[at] == '\n' || memory.bytes[at] == '\r');
        }
        return value;
    }
}
