package redlib.runtime;

/** The places, in a reader's block, of the separator that the mapper splits its lines by. */
public final class Separators {
    private static final int NONE = -1;

    final Bitmap bitmap = new Bitmap();

    private int expected = NONE;
    private int marked = NONE;
    private int start;
    private int end;

    /** Names the separator, when the mapper is made. It only affects speed. */
    public void expect(int separator) {
        expected = separator;
    }

    /** Marks a block whose bytes will not change until the next call. */
    public void cover(byte[] bytes, long block) {
        marked = expected != NONE && bitmap.mark(bytes, block, expected) ? expected : NONE;
        start = View.start(block);
        end = View.end(block);
    }

    /** Whether the bitmap can answer for this text and separator. */
    boolean has(long text, int separator) {
        return separator == marked && View.start(text) >= start && View.end(text) <= end;
    }
}
