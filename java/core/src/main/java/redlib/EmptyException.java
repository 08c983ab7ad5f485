package redlib;

import java.util.NoSuchElementException;

/** There were no values, and the reduction has no neutral one. Python's {@code EmptyError}. */
public final class EmptyException extends NoSuchElementException {
    private static final long serialVersionUID = 1L;

    /** Names the reduction that has no result. */
    public EmptyException(Fold<?, ?> reduction) {
        super(reduction + " has no result for no values");
    }
}
