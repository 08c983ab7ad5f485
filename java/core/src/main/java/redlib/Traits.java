package redlib;

/** Facts about a reduction that also hold for whatever nests it, as bits. */
final class Traits {
    static final int NONE = 0;
    /** A built-in whose result depends on the order of the values. */
    static final int ORDERED = 1;
    /** A user's reduction that does not say it is commutative. */
    static final int UNMARKED = 2;
    /** A result fed back in would not count as the values that made it: a mean of means, a count of counts. */
    static final int LOSSY = 4;
    /** The result is not the same sort of thing as a value, so no variable can be both. */
    static final int OTHER_RESULT = 8;
    /** Whether a value is accepted depends on those before it, as when they must be comparable. */
    static final int CHECKS_STATE = 16;

    private Traits() {}
}
