package redlib.runtime;

import java.util.Arrays;

/** Matches a pattern against UTF-8, trying its choices in the order in which Python's {@code re} does. */
final class Backtracker {
    // An instruction is five ints: one of these, as numbered in redlib.compiler.regex, and up to four operands.
    private static final int MATCH = 0;
    private static final int TEXT = 1;
    private static final int GREEDY = 2;
    private static final int LAZY = 3;
    private static final int POSSESSIVE = 4;
    private static final int FORK = 5;
    private static final int JUMP = 6;
    private static final int SAVE = 7;
    private static final int TEXT_START = 8;
    private static final int TEXT_END = 9;
    private static final int LAST_LINE_END = 10;
    private static final int LINE_START = 11;
    private static final int LINE_END = 12;
    private static final int BOUNDARY = 13;
    private static final int LOOK = 14;
    private static final int LOOK_END = 15;
    private static final int WIDTH = 5;
    private static final int FAILED = -1;
    private static final int MAX_STACK = 1 << 24;

    private final Memory memory;
    private final int[] code;
    private final CharClass[] classes;
    private final int[] saved;
    /** The characters that no match starts with. */
    private final CharClass passed;
    /** The first instruction that looks at the text. */
    private final int opening;

    /** What to try after a failure, as triples of an instruction, a position and a bound. */
    private int[] stack = new int[96];
    private int depth;

    private byte[] bytes;
    private int start;
    private int end;
    /** A match that ends before this does not count. */
    private int leastEnd;

    Backtracker(Memory memory, int[] code, CharClass[] classes, CharClass passed, int groups) {
        this.memory = memory;
        this.code = code;
        this.classes = classes;
        this.passed = passed;
        this.saved = new int[2 * groups + 2];
        int first = 0;
        while (code[first] == SAVE) {
            first += WIDTH;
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
        bytes = memory.bytes;
        start = View.start(text);
        end = View.end(text);
    }

    private boolean find(int from, int least) {
        leastEnd = least;
        if (code[opening] == TEXT_START) {
            return from == start && matchAt(from);
        }
        // Where a match that opens with any number of something fails, so does each that starts further along them.
        boolean opensWithRun = code[opening] >= GREEDY && code[opening] <= POSSESSIVE && code[opening + 3] < 0;
        int at = passed.skip(bytes, from, end);
        while (!matchAt(at)) {
            if (at == end) {
                return false;
            }
            int next = opensWithRun ? classes[code[opening + 1]].skip(bytes, at, end) : at;
            at = passed.skip(bytes, next > at ? next : at + Characters.width(bytes[at]), end);
        }
        return true;
    }

    private boolean matchAt(int at) {
        Arrays.fill(saved, -1);
        depth = 0;
        saved[0] = at;
        saved[1] = run(0, at);
        return saved[1] != FAILED;
    }

    /** Runs from an instruction to MATCH or LOOK_END, and gives the position there. */
    private int run(int first, int from) {
        int[] steps = code;
        int base = depth;
        int next = first;
        int at = from;
        while (true) {
            // The steps of a pattern that leaves no choices come first, and are spared a switch.
            int kind = steps[next];
            if (kind == POSSESSIVE) {
                at = takeMost(next, at);
            } else if (kind == TEXT) {
                at = takeText(next, at);
            } else if (kind == SAVE) {
                save(next, at);
            } else if (kind == LOOK_END || kind == MATCH && at >= leastEnd) {
                depth = base;
                return at;
            } else {
                at = step(next, at);
                next += at != FAILED && (kind == JUMP || kind == LOOK) ? steps[next + 1] - WIDTH : 0;
            }
            while (at == FAILED) {
                if (depth == base) {
                    return FAILED;
                }
                depth -= 3;
                next = stack[depth];
                at = retry(next, stack[depth + 1], stack[depth + 2]);
                next += steps[next] == FORK ? steps[next + 1] - WIDTH : 0;
            }
            next += WIDTH;
        }
    }

    /** The operands are the number of bytes, and those in two halves. */
    private int takeText(int next, int at) {
        int length = code[next + 1];
        long text = (long) code[next + 3] << 32 | code[next + 2] & 0xFFFF_FFFFL;
        return (Words.get(bytes, at) ^ text) << -8 * length == 0 && at + length <= end ? at + length : FAILED;
    }

    /**
     * A repeat's operands are its class, the least count, how many more are allowed (negative for any number), and the
     * class in front of which it need not stop.
     */
    private int takeMost(int next, int at) {
        CharClass members = classes[code[next + 1]];
        int least = code[next + 2];
        int more = code[next + 3];
        if (more >= 0 || least > 1) {
            return take(members, at, least, more < 0 ? Integer.MAX_VALUE : least + more);
        }
        int most = members.skip(bytes, at, end);
        return most - at < least ? FAILED : most;
    }

    private void save(int next, int at) {
        // With no choice left to go back to, nothing needs undoing.
        if (depth > 0) {
            push(next, saved[code[next + 1]], 0);
        }
        saved[code[next + 1]] = at;
    }

    private int step(int next, int at) {
        switch (code[next]) {
            case GREEDY:
            case LAZY:
                int least = take(classes[code[next + 1]], at, code[next + 2], code[next + 2]);
                if (least == FAILED) {
                    return FAILED;
                }
                return code[next] == LAZY ? stopLazily(next, least, code[next + 3])
                    : stopGreedily(next, takeMost(next, at), least);
            case FORK:
                push(next, at, 0);
                return at;
            case JUMP:
                return at;
            default:
                return holds(next, at) ? at : FAILED;
        }
    }

    /** Takes the next choice at an instruction that left one. */
    private int retry(int next, int at, int bound) {
        memory.checkCancelled();
        switch (code[next]) {
            case GREEDY:
                int shorter = Characters.previous(bytes, at);
                while (shorter > bound && classes[code[next + 4]].widthAt(bytes, shorter) != 0) {
                    shorter = Characters.previous(bytes, shorter);
                }
                return stopGreedily(next, shorter, bound);
            case LAZY:
                int longer = take(classes[code[next + 1]], at, 1, 1);
                return longer == FAILED ? FAILED : stopLazily(next, longer, bound - 1);
            case SAVE:
                saved[code[next + 1]] = at;
                return FAILED;
            default:
                return at;
        }
    }

    private int stopGreedily(int next, int at, int earliest) {
        if (at > earliest) {
            push(next, at, earliest);
        }
        return at;
    }

    private int stopLazily(int next, int from, int more) {
        int at = more < 0 ? classes[code[next + 4]].skip(bytes, from, end) : from;
        if (more != 0) {
            push(next, at, more);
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

    private boolean holds(int next, int at) {
        switch (code[next]) {
            case TEXT_START:
                return at == start;
            case TEXT_END:
                return at == end;
            case LAST_LINE_END:
                return at == end || at == end - 1 && bytes[at] == '\n';
            case LINE_START:
                return at == start || bytes[at - 1] == '\n';
            case LINE_END:
                return at == end || bytes[at] == '\n';
            case BOUNDARY:
                return isBoundary(classes[code[next + 1]], at, code[next + 2] != 0);
            case LOOK:
                return looksLike(next + WIDTH, at, code[next + 3]) == (code[next + 2] != 0);
            default:
                return false;
        }
    }

    private boolean isBoundary(CharClass word, int at, boolean wanted) {
        if (start == end && !wanted) {
            // Whether \B matches the empty string depends on Python's version.
            throw Unusual.RECORD;
        }
        boolean before = at > start && word.widthAt(bytes, Characters.previous(bytes, at)) != 0;
        boolean after = at < end && word.widthAt(bytes, at) != 0;
        return before != after == wanted;
    }

    private boolean looksLike(int first, int from, int charactersBack) {
        int at = from;
        for (int count = 0; count < charactersBack; count++) {
            if (at == start) {
                return false;
            }
            at = Characters.previous(bytes, at);
        }
        return run(first, at) != FAILED;
    }

    private void push(int next, int at, int bound) {
        if (depth == stack.length) {
            if (depth > MAX_STACK) {
                throw Unusual.RECORD;
            }
            stack = Arrays.copyOf(stack, 2 * depth);
        }
        stack[depth] = next;
        stack[depth + 1] = at;
        stack[depth + 2] = bound;
        depth += 3;
    }
}
