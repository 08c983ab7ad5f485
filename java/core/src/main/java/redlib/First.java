package redlib;

/**
 * The first value.
 *
 * @param <T> the values
 */
public final class First<T> extends Endpoint<T> {
    /** Makes the reduction. */
    public First() {
        super(true);
    }
}
