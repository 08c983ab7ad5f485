package redlib.runtime;

/** The test for the usual case. It is not in {@link Unusual} because HotSpot inlines no method of an exception. */
public final class Usual {
    private Usual() {
    }

    /** Hands the record back unless a condition holds. */
    public static void require(boolean condition) {
        if (!condition) {
            throw Unusual.RECORD;
        }
    }
}
