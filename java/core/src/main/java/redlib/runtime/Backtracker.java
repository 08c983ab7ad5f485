package redlib.runtime;

import java.util.Arrays;

/** Matches a pattern against UTF-8, trying its choices in the order in which Python's {@code re} does. */
final class Backtracker {
    private static final int FAILED = -1;
    private static final int MAX_STACK = 1 << 24;

    private final Memory memory;
    private final RegexStep[] steps;
    private final int[] saved;
    /** The characters that no match starts with. */
    private final CharClass passed;
    /** The first step that looks at the text. */
    private final RegexStep opening;

    /** What to try after a failure, as triples of a step, a position and a bound. */
    private int[] stack = new int[96];
    private int depth;

    private byte[] bytes;
    private int start;
    private int end;
    /** A match that ends before this does not count. */
    private int leastEnd;

    Backtracker(Memory memory, RegexStep[] steps, CharClass passed, int groups) {
        this.memory = memory;
        this.steps = steps;
        this.passed = passed;
        this.saved = new int[2 * groups + 2];
        RegexStep first = steps[0];
        while (first.op == RegexStep.SAVE) {
            first = first.next;
        }
        opening = first;
    }

    boolean match(long text, boolean whole) {
        open(text);
        leastEnd = whole ? end : start;
        return matchAt(start);
    }

    boolean findFirst(long text) {
        open(text);
        return find(start, start);
    }

    /** An empty match may follow another match directly, but not an empty one. */
    boolean findNext() {
        return find(saved[1], saved[0] == saved[1] ? saved[1] + 1 : saved[1]);
    }

    long group(int index, long absent) {
        return saved[2 * index + 1] < 0 ? absent : View.between(saved[2 * index], saved[2 * index + 1]);
    }

    private void open(long text) {
        // Storing a reference costs more than comparing it.
        if (bytes != memory.bytes) {
            bytes = memory.bytes;
        }
        start = View.start(text);
        end = View.end(text);
    }

    private boolean find(int from, int least) {
        leastEnd = least;
        if (opening.op == RegexStep.TEXT_START) {
            return from == start && matchAt(from);
        }
        int at = nextStart(from);
        while (!matchAt(at)) {
            if (at == end) {
                return false;
            }
            // Where a match that opens with a run fails, so does each that starts further along that run.
            int next = opening.isRun() ? opening.members.skip(bytes, at, end) : at;
            at = nextStart(next > at ? next : at + Characters.width(bytes[at]));
        }
        return true;
    }

    /** The first place at which a match might start, or the end. */
    private int nextStart(int from) {
        if (opening.op != RegexStep.TEXT) {
            return passed.skip(bytes, from, end);
        }
        int last = opening.textLength - 1;
        int found = Texts.searchPair(bytes, from, end, (byte) opening.text, (byte) (opening.text >>> 8 * last), last);
        return found < 0 ? end : found;
    }

    private boolean matchAt(int at) {
        for (int slot = 3; slot < saved.length; slot += 2) {
            saved[slot] = -1;
        }
        depth = 0;
        saved[0] = at;
        saved[1] = run(steps[0], at);
        return saved[1] != FAILED;
    }

    /** Runs from a step to MATCH or LOOK_END, and gives the position there. */
    private int run(RegexStep first, int from) {
        int base = depth;
        RegexStep step = first;
        int at = from;
        while (true) {
            // The steps of a pattern that leaves no choices come first, and are spared a switch.
            int op = step.op;
            if (op == RegexStep.POSSESSIVE) {
                at = takeMost(step, at);
            } else if (op == RegexStep.TEXT) {
                at = takeText(step, at);
            } else if (op == RegexStep.SAVE) {
                save(step, at);
            } else if (op == RegexStep.LOOK_END || op == RegexStep.MATCH && at >= leastEnd) {
                depth = base;
                return at;
            } else if (op == RegexStep.JUMP || op == RegexStep.LOOK && looksAsWanted(step, at)) {
                step = step.target;
                continue;
            } else {
                at = choose(step, at);
            }
            step = step.next;
            while (at == FAILED) {
                if (depth == base) {
                    return FAILED;
                }
                depth -= 3;
                RegexStep choice = steps[stack[depth]];
                at = retry(choice, stack[depth + 1], stack[depth + 2]);
                step = choice.op == RegexStep.FORK ? choice.target : choice.next;
            }
        }
    }

    private int takeText(RegexStep step, int at) {
        int length = step.textLength;
        return (Words.get(bytes, at) ^ step.text) << -8 * length == 0 && at + length <= end ? at + length : FAILED;
    }

    private int takeMost(RegexStep step, int at) {
        if (!step.isRun() || step.least > 1) {
            return take(step.members, at, step.least, step.isRun() ? Integer.MAX_VALUE : step.least + step.more);
        }
        int most = step.members.skip(bytes, at, end);
        return most - at < step.least ? FAILED : most;
    }

    private void save(RegexStep step, int at) {
        // With no choice left to go back to, nothing needs undoing.
        if (depth > 0) {
            push(step, saved[step.slot], 0);
        }
        saved[step.slot] = at;
    }

    /** Takes the first choice at a step, if there is any. */
    private int choose(RegexStep step, int at) {
        if (step.op == RegexStep.FORK) {
            push(step, at, 0);
            return at;
        }
        if (step.op != RegexStep.GREEDY && step.op != RegexStep.LAZY) {
            return holds(step, at) ? at : FAILED;
        }
        int earliest = take(step.members, at, step.least, step.least);
        if (earliest == FAILED) {
            return FAILED;
        }
        return step.op == RegexStep.LAZY ? stopLazily(step, earliest, step.more)
            : stopGreedily(step, takeMost(step, at), earliest);
    }

    /** Takes the next choice at a step that left one. */
    private int retry(RegexStep step, int at, int bound) {
        memory.checkCancelled();
        switch (step.op) {
            case RegexStep.GREEDY:
                int shorter = Characters.previous(bytes, at);
                while (shorter > bound && step.passed.widthAt(bytes, shorter) != 0) {
                    shorter = Characters.previous(bytes, shorter);
                }
                return stopGreedily(step, shorter, bound);
            case RegexStep.LAZY:
                int longer = take(step.members, at, 1, 1);
                return longer == FAILED ? FAILED : stopLazily(step, longer, bound - 1);
            case RegexStep.SAVE:
                saved[step.slot] = at;
                return FAILED;
            default:
                return at;
        }
    }

    private int stopGreedily(RegexStep step, int at, int earliest) {
        if (at > earliest) {
            push(step, at, earliest);
        }
        return at;
    }

    private int stopLazily(RegexStep step, int from, int more) {
        int at = more < 0 ? step.passed.skip(bytes, from, end) : from;
        if (more != 0) {
            push(step, at, more);
        }
        return at;
    }

    private int take(CharClass members, int from, int least, int most) {
        int at = from;
        for (int count = 0; count < most; count++) {
            int width = at < end ? members.widthAt(bytes, at) : 0;
            if (width == 0) {
                return count < least ? FAILED : at;
            }
            at += width;
        }
        return at;
    }

    private boolean holds(RegexStep step, int at) {
        switch (step.op) {
            case RegexStep.TEXT_START:
                return at == start;
            case RegexStep.TEXT_END:
                return at == end;
            case RegexStep.LAST_LINE_END:
                return at == end || at == end - 1 && bytes[at] == '\n';
            case RegexStep.LINE_START:
                return at == start || bytes[at - 1] == '\n';
            case RegexStep.LINE_END:
                return at == end || bytes[at] == '\n';
            case RegexStep.BOUNDARY:
                return isBoundary(step.members, at, step.wanted);
            default:
                return false;
        }
    }

    private boolean isBoundary(CharClass word, int at, boolean wanted) {
        // Whether \B matches the empty string depends on Python's version.
        Usual.require(start < end || wanted);
        boolean before = at > start && word.widthAt(bytes, Characters.previous(bytes, at)) != 0;
        boolean after = at < end && word.widthAt(bytes, at) != 0;
        return before != after == wanted;
    }

    private boolean looksAsWanted(RegexStep look, int from) {
        int at = Characters.move(bytes, View.between(start, end), from, -look.least);
        return (at >= 0 && run(look.next, at) != FAILED) == look.wanted;
    }

    private void push(RegexStep step, int at, int bound) {
        if (depth == stack.length) {
            Usual.require(depth <= MAX_STACK);
            stack = Arrays.copyOf(stack, 2 * depth);
        }
        stack[depth] = step.index;
        stack[depth + 1] = at;
        stack[depth + 2] = bound;
        depth += 3;
    }
}
