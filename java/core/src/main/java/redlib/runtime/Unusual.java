package redlib.runtime;

/** Thrown where compiled code meets something that it leaves to Python. */
public final class Unusual extends RuntimeException {
    /** The only instance. It has no stack trace, so throwing it allocates nothing. */
    public static final Unusual RECORD = new Unusual();

    private static final long serialVersionUID = 1L;

    private Unusual() {
        super("this record needs Python", null, false, false);
    }
}
