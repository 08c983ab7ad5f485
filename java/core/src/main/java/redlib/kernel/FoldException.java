package redlib.kernel;

/** A reduction refused a value that a compiled mapper yielded. No one record is known to be at fault. */
public final class FoldException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    FoldException(RuntimeException cause) {
        super(cause.getMessage(), cause);
    }
}
