package redlib;

import java.util.ArrayList;

/** A reduction was given a value of the wrong kind. Python raises {@code TypeError} for the same. */
public final class WrongValueException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final ArrayList<String> path = new ArrayList<>();

    /** Names the reduction, what it takes ("a set") and what it got. The maps around it add the key path. */
    public WrongValueException(Fold<?, ?> reduction, String expected, Object value) {
        super(reduction + " takes " + expected + ", not " + Values.quote(value)
                + (value == null ? "" : " (" + value.getClass().getSimpleName() + ")"));
    }

    /** Records a step of the key path as the exception leaves a map or a tuple. */
    WrongValueException under(Object key) {
        path.add(0, "[" + Values.quote(key) + "]");
        return this;
    }

    @Override
    public String getMessage() {
        return super.getMessage() + (path.isEmpty() ? "" : ", at " + String.join("", path));
    }
}
