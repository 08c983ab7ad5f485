package redlib.runtime;

/** Python's {@code str.split}. Each method gives a list of views; a negative {@code maxSplit} is no limit. */
public final class Splits {
    /** All but what {@code str.isspace} accepts, as first and last code points. */
    static final CharClass NOT_SPACE = new CharClass(new int[] {
        0x00, 0x08, 0x0E, 0x1B, 0x21, 0x84, 0x86, 0x9F, 0xA1, 0x167F, 0x1681, 0x1FFF, 0x200B, 0x2027, 0x202A, 0x202E,
        0x2030, 0x205E, 0x2060, 0x2FFF, 0x3001, CharClass.LIMIT - 1,
    });

    private Splits() {
    }

    public static long on(Memory memory, long text, long separator, long maxSplit) {
        long fields = Fields.starts(memory, text, separator, maxSplit, Integer.MAX_VALUE);
        for (int i = 0; i < View.length(fields); i++) {
            Sequences.with(memory, fields, i, Fields.at(memory, text, separator, ~fields, i));
        }
        return fields;
    }

    public static long onWhitespace(Memory memory, long text, long maxSplit) {
        long words = NOT_SPACE.runs(memory, text, NOT_SPACE);
        if (maxSplit < 0 || maxSplit >= View.length(words)) {
            return words;
        }
        int last = View.start(words) + (int) maxSplit;
        memory.cells[last] = View.between(View.start(memory.cells[last]), View.end(text));
        return View.between(View.start(words), last + 1);
    }
}
