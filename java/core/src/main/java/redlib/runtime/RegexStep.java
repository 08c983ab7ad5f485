package redlib.runtime;

import java.nio.IntBuffer;

/** One instruction of a pattern. {@code redlib.compiler.regex.instructions} says what each part means. */
final class RegexStep {
    static final int MATCH = 0;
    static final int TEXT = 1;
    static final int GREEDY = 2;
    static final int LAZY = 3;
    static final int POSSESSIVE = 4;
    static final int FORK = 5;
    static final int JUMP = 6;
    static final int SAVE = 7;
    static final int TEXT_START = 8;
    static final int TEXT_END = 9;
    static final int LAST_LINE_END = 10;
    static final int LINE_START = 11;
    static final int LINE_END = 12;
    static final int BOUNDARY = 13;
    static final int LOOK = 14;
    static final int LOOK_END = 15;

    final int index;
    final int op;
    final long text;
    final int textLength;
    final CharClass members;
    final int least;
    final int more;
    final CharClass passed;
    final int slot;
    final boolean wanted;

    RegexStep next;
    /** Where a FORK or a JUMP goes, or what follows a LOOK's body. */
    RegexStep target;

    private final int distance;

    private RegexStep(int index, IntBuffer ints, CharClass[] classes) {
        this.index = index;
        op = ints.get();
        textLength = ints.get();
        text = ints.get() & 0xFFFF_FFFFL | (long) ints.get() << 32;
        members = classes[ints.get()];
        least = ints.get();
        more = ints.get();
        passed = classes[ints.get()];
        distance = ints.get();
        slot = ints.get();
        wanted = ints.get() != 0;
    }

    /** Reads a count and that many steps, and links them. */
    static RegexStep[] readAll(IntBuffer ints, CharClass[] classes) {
        RegexStep[] steps = new RegexStep[ints.get()];
        for (int i = 0; i < steps.length; i++) {
            steps[i] = new RegexStep(i, ints, classes);
        }
        for (int i = 0; i + 1 < steps.length; i++) {
            steps[i].next = steps[i + 1];
            steps[i].target = steps[i + steps[i].distance];
        }
        return steps;
    }

    /** Whether it takes any number of characters. */
    boolean isRun() {
        return more < 0;
    }
}
