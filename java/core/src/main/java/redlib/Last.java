package redlib;

/**
 * The last value.
 *
 * @param <T> the values
 */
public final class Last<T> extends Endpoint<T> {
    /** Makes the reduction. */
    public Last() {
        super(false);
    }
}
