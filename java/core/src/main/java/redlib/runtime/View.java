package redlib.runtime;

/**
 * A range of a {@link Memory}, packed in a long. A string is a view of valid UTF-8 in its bytes, and a tuple or list
 * is a view of its cells.
 */
public final class View {
    private View() {
    }

    public static long of(int start, int length) {
        return (long) start << 32 | length;
    }

    public static long between(int start, int end) {
        return of(start, end - start);
    }

    public static int start(long view) {
        return (int) (view >>> 32);
    }

    public static int length(long view) {
        return (int) view;
    }

    public static int end(long view) {
        return start(view) + length(view);
    }
}
