package redlib.standalone;

import java.io.IOException;

/** Compiled code met a record that only Python could map, or explain. */
public final class RecordException extends IOException {
    private static final long serialVersionUID = 1L;

    RecordException(String record) {
        super(record + " is malformed, makes the program fail, or needs what only Python has, such as an integer "
            + "past 64 bits; `redlib run` on the same input says which");
    }
}
