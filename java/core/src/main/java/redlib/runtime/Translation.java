package redlib.runtime;

import java.util.Arrays;

/** Python's {@code str.translate}, for one table. */
public final class Translation {
    private static final long KEPT = -1;

    /** The new text of each code point, up to the last that changes. */
    private final long[] texts;

    /** Takes the list of each code point that changes, in order, with its new text. */
    public Translation(Memory memory, long changes) {
        int count = View.length(changes);
        texts = new long[count == 0 ? 0 : (int) Sequences.at(memory, Sequences.at(memory, changes, count - 1), 0) + 1];
        Arrays.fill(texts, KEPT);
        for (int i = 0; i < count; i++) {
            long pair = Sequences.at(memory, changes, i);
            texts[(int) Sequences.at(memory, pair, 0)] = Sequences.at(memory, pair, 1);
        }
    }

    public long apply(Memory memory, long text) {
        int first = memory.byteTop;
        int kept = View.start(text);
        for (int at = kept; at < View.end(text);) {
            int codePoint = Characters.codePoint(memory.bytes, at);
            int next = at + Characters.width(memory.bytes[at]);
            if (codePoint < texts.length && texts[codePoint] != KEPT) {
                Texts.push(memory, View.between(kept, at));
                Texts.push(memory, texts[codePoint]);
                kept = next;
            }
            at = next;
        }
        if (kept == View.start(text)) {
            return text;
        }
        Texts.push(memory, View.between(kept, View.end(text)));
        return View.between(first, memory.byteTop);
    }
}
