package redlib.runtime;

import java.util.Arrays;
import java.util.concurrent.CancellationException;

/**
 * One thread's values: text in a stack of bytes, and everything else in a stack of 64-bit cells.
 *
 * <p>From the bottom, each stack holds the job's constants, the reader's records, and what the mapper made from
 * them. Nothing is freed but by {@link #release}. Reserving may replace an array, so read the field after.
 */
public final class Memory {
    /** Spare elements past all that is reserved, so that wide loads and stores need no tail case. */
    public static final int SLACK = 128;

    /** A record that needs a longer stack than this goes to Python. */
    private static final int MAX_BYTES = 1 << 30;

    public byte[] bytes = new byte[1 << 12];
    public long[] cells = new long[1 << 12];
    public final Separators separators = new Separators();
    public int byteTop;
    public int cellTop;

    final Bookmarks bookmarks = new Bookmarks();

    private volatile boolean cancelled;

    /** Makes room for {@code count} more bytes and gives their start, leaving the top where it is. */
    public int reserveBytes(int count) {
        if (count > bytes.length - SLACK - byteTop) {
            bytes = Arrays.copyOf(bytes, grown(bytes.length, (long) byteTop + count, MAX_BYTES));
        }
        return byteTop;
    }

    /** Makes room for {@code count} more cells and gives their start, leaving the top where it is. */
    public int reserveCells(int count) {
        if (count > cells.length - SLACK - cellTop) {
            cells = Arrays.copyOf(cells, grown(cells.length, (long) cellTop + count, MAX_BYTES / Long.BYTES));
        }
        return cellTop;
    }

    /** Takes the reserved bytes up to {@code end}, and gives their view. */
    public long takeBytes(int end) {
        long view = View.between(byteTop, end);
        byteTop = end;
        return view;
    }

    /** Takes the reserved cells up to {@code end}, and gives their view. */
    public long takeCells(int end) {
        long view = View.between(cellTop, end);
        cellTop = end;
        return view;
    }

    public void pushCell(long value) {
        int at = reserveCells(1);
        cells[at] = value;
        cellTop = at + 1;
    }

    /** Pushes a copy of some UTF-8, and gives its view. */
    public long pushText(byte[] utf8) {
        return pushText(utf8, View.of(0, utf8.length));
    }

    /** Pushes a copy of part of an array, which may be this memory's own, and gives its view. */
    public long pushText(byte[] from, long view) {
        int start = reserveBytes(View.length(view));
        System.arraycopy(from, View.start(view), bytes, start, View.length(view));
        return takeBytes(start + View.length(view));
    }

    /** The tops of both stacks, for {@link #release}. */
    public long mark() {
        return (long) byteTop << 32 | cellTop;
    }

    /** Frees all that was taken since a mark. */
    public void release(long mark) {
        byteTop = (int) (mark >>> 32);
        cellTop = (int) mark;
        bookmarks.clear();
    }

    /** Asks the thread that uses this memory to stop. */
    public void cancel() {
        cancelled = true;
    }

    /** Called between batches, and from any loop that could run long. */
    public void checkCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    private static int grown(int length, long needed, int limit) {
        if (needed + SLACK > limit) {
            throw Unusual.RECORD;
        }
        return (int) Math.min(limit, Math.max(needed + SLACK, length * 2L));
    }
}
