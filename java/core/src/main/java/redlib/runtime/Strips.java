package redlib.runtime;

/** Python's {@code strip}, {@code lstrip} and {@code rstrip}. */
public final class Strips {
    private Strips() {
    }

    public static long both(Memory memory, long text) {
        return right(memory, left(memory, text));
    }

    public static long left(Memory memory, long text) {
        byte[] bytes = memory.bytes;
        int at = View.start(text);
        while (at < View.end(text) && bytes[at] <= ' ' && isSpace(bytes, at)) {
            at += Characters.width(bytes[at]);
        }
        return View.between(at, View.end(text));
    }

    public static long right(Memory memory, long text) {
        byte[] bytes = memory.bytes;
        int end = View.end(text);
        while (end > View.start(text) && bytes[end - 1] <= ' ' && isSpace(bytes, Characters.previous(bytes, end))) {
            end = Characters.previous(bytes, end);
        }
        return View.between(View.start(text), end);
    }

    public static long bothOf(Memory memory, long text, long characters) {
        return rightOf(memory, leftOf(memory, text, characters), characters);
    }

    public static long leftOf(Memory memory, long text, long characters) {
        byte[] bytes = memory.bytes;
        int at = View.start(text);
        while (at < View.end(text) && isAmong(bytes, at, characters)) {
            at += Characters.width(bytes[at]);
        }
        return View.between(at, View.end(text));
    }

    public static long rightOf(Memory memory, long text, long characters) {
        byte[] bytes = memory.bytes;
        int end = View.end(text);
        while (end > View.start(text) && isAmong(bytes, Characters.previous(bytes, end), characters)) {
            end = Characters.previous(bytes, end);
        }
        return View.between(View.start(text), end);
    }

    private static boolean isAmong(byte[] bytes, int at, long characters) {
        if (bytes[at] >= 0 && View.length(characters) < Long.BYTES) {
            long found = Words.equal(Words.get(bytes, View.start(characters)), Words.repeat(bytes[at]));
            return Words.first(found, View.length(characters)) != 0;
        }
        long character = View.of(at, Characters.width(bytes[at]));
        return Texts.search(bytes, View.start(characters), View.end(characters), character) >= 0;
    }

    private static boolean isSpace(byte[] bytes, int at) {
        return Splits.NOT_SPACE.widthAt(bytes, at) == 0;
    }
}
