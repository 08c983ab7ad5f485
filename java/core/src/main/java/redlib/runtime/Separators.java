package redlib.runtime;

/** The places, in a reader's block, of the separator that the mapper splits its lines by. */
public final class Separators {
    private static final long NONE = -1;

    final Bitmap bitmap = new Bitmap();

    private long expected = NONE;
    private long marked = NONE;
    private int start;
    private int end;

    /** Names the separator, one of the mapper's constants. It only affects speed, and only if it is one byte. */
    public void expect(long separator) {
        expected = View.length(separator) == 1 ? separator : NONE;
    }

    /** Marks a block whose bytes will not change until the next call. */
    public void cover(byte[] bytes, long block) {
        marked = expected != NONE && bitmap.mark(bytes, block, bytes[View.start(expected)]) ? expected : NONE;
        start = View.start(block);
        end = View.end(block);
    }

    /** Whether the bitmap can answer for this text and separator. */
    boolean has(long text, long separator) {
        return separator == marked && View.start(text) >= start && View.end(text) <= end;
    }
}
