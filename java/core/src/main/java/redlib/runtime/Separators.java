package redlib.runtime;

/**
 * Where one byte occurs in a reader's block. Marking a whole block in one tight loop costs far less than searching
 * each of its lines, so the first separator that a mapper splits by is marked everywhere.
 */
public final class Separators {
    /** How many bytes {@link #find} looks at. */
    static final int REACH = 56;

    private static final int NONE = -1;

    /** A bit for each byte of the memory. */
    private byte[] bitmap = new byte[0];
    private long block;
    private int marked = NONE;
    private int markedStart;
    private int markedEnd;

    /** Names the bytes that will not change until the next call. */
    public void cover(long unchanging) {
        block = unchanging;
        marked = NONE;
    }

    /** Whether {@link #find} can answer for this text and separator. */
    boolean has(long text, int separator) {
        return separator == marked && View.start(text) >= markedStart && View.end(text) <= markedEnd;
    }

    /** Marks the block, if the text is in it and no other separator came first. */
    void offer(byte[] bytes, long text, int separator) {
        if (marked != NONE || View.start(text) < View.start(block) || View.end(text) > View.end(block)) {
            return;
        }
        int words = (View.end(block) >>> 3) + 1;
        if (bitmap.length < words + Long.BYTES) {
            bitmap = new byte[words + words / 2 + Long.BYTES];
        }
        byte[] into = bitmap;
        long pattern = Words.repeat(separator);
        for (int word = View.start(block) >>> 3; word < words; word++) {
            into[word] = (byte) Words.pack(Words.equal(Words.get(bytes, word << 3), pattern));
        }
        marked = separator;
        markedStart = View.start(block);
        markedEnd = View.end(block);
    }

    /** A bit for each of {@code count} bytes from {@code at}, up to {@link #REACH}, set where the separator is. */
    long find(int at, int count) {
        return Words.get(bitmap, at >>> 3) >>> (at & 7) & ~(-1L << count);
    }
}
