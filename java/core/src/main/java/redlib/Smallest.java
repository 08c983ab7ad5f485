package redlib;

/**
 * The {@code k} least values, least first.
 *
 * @param <T> the values
 */
public final class Smallest<T> extends Ranking<T> {
    /** Compares whole values. */
    public Smallest(int k) {
        super(-1, k, null);
    }

    /** Compares tuples by one position, counted from the end if negative, and then whole. */
    public Smallest(int k, int by) {
        super(-1, k, by);
    }
}
