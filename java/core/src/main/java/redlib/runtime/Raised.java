package redlib.runtime;

/** Thrown only where Python is certain to raise the exception named, so that a mapper's {@code except} may catch it. */
public final class Raised extends RuntimeException {
    public static final Raised VALUE_ERROR = new Raised("ValueError");
    public static final Raised INDEX_ERROR = new Raised("IndexError");
    public static final Raised KEY_ERROR = new Raised("KeyError");
    public static final Raised ZERO_DIVISION_ERROR = new Raised("ZeroDivisionError");
    public static final Raised TYPE_ERROR = new Raised("TypeError");
    public static final Raised ATTRIBUTE_ERROR = new Raised("AttributeError");

    private static final long serialVersionUID = 1L;

    private Raised(String name) {
        super(name, null, false, false);
    }
}
