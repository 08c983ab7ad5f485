package redlib;

/**
 * The {@code k} greatest values, greatest first.
 *
 * @param <T> the values
 */
public final class Largest<T> extends Ranking<T> {
    /** Compares whole values. */
    public Largest(int k) {
        super(1, k, null);
    }

    /** Compares tuples by one position, counted from the end if negative, and then whole. */
    public Largest(int k, int by) {
        super(1, k, by);
    }
}
