package redlib.runtime;

import java.util.Arrays;

/** Matches a pattern against UTF-8, trying its choices in the order in which Python's {@code re} does. */
final class Backtracker {
    // An instruction is four ints: one of these, as numbered in redlib.compiler.regex, and up to three operands.
    private static final int MATCH = 0;
    private static final int BYTE = 1;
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
    private static final int WIDTH = 4;
    private static final int FAILED = -1;
    private static final int MAX_STACK = 1 << 24;

    private final Memory memory;
    private final int[] code;
    private final CharClass[] classes;
    private final int[] saved;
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

    Backtracker(Memory memory, int[] code, CharClass[] classes, int groups) {
        this.memory = memory;
        this.code = code;
        this.classes = classes;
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
        int last = code[opening] == TEXT_START ? start : end;
        for (int at = from; at <= last; at++) {
            if ((at == end || bytes[at] >= (byte) 0xC0 && mayOpen(at)) && matchAt(at)) {
                return true;
            }
        }
        return false;
    }

    private boolean mayOpen(int at) {
        if (code[opening] == BYTE) {
            return bytes[at] == code[opening + 1];
        }
        return code[opening] != GREEDY || code[opening + 2] == 0 || classes[code[opening + 1]].widthAt(bytes, at) != 0;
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
        int base = depth;
        int next = first;
        int at = from;
        while (true) {
            int kind = code[next];
            if (kind == LOOK_END || kind == MATCH && at >= leastEnd) {
                depth = base;
                return at;
            }
            at = step(next, at);
            while (at == FAILED) {
                if (depth == base) {
                    return FAILED;
                }
                depth -= 3;
                next = stack[depth];
                at = retry(next, stack[depth + 1], stack[depth + 2]);
                kind = code[next] == FORK ? JUMP : MATCH;
            }
            next += kind == JUMP || kind == LOOK ? code[next + 1] : WIDTH;
        }
    }

    private int step(int next, int at) {
        int operand = code[next + 1];
        switch (code[next]) {
            case BYTE:
                return at < end && bytes[at] == operand ? at + 1 : FAILED;
            case GREEDY:
            case LAZY:
            case POSSESSIVE:
                return repeat(next, at);
            case FORK:
                push(next, at, 0);
                return at;
            case SAVE:
                push(next, saved[operand], 0);
                saved[operand] = at;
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
                int shorter = previous(at);
                if (shorter > bound) {
                    push(next, shorter, bound);
                }
                return shorter;
            case LAZY:
                int longer = take(classes[code[next + 1]], at, 1, 1);
                if (longer != FAILED && bound != 1) {
                    push(next, longer, bound - 1);
                }
                return longer;
            case SAVE:
                saved[code[next + 1]] = at;
                return FAILED;
            default:
                return at;
        }
    }

    /** The operands are a class, the least count, and how many more are allowed (negative for any number). */
    private int repeat(int next, int from) {
        CharClass members = classes[code[next + 1]];
        int least = take(members, from, code[next + 2], code[next + 2]);
        int more = code[next + 3];
        if (least == FAILED || more == 0) {
            return least;
        }
        if (code[next] == LAZY) {
            push(next, least, more);
            return least;
        }
        int most = more < 0 ? members.skip(bytes, least, end) : take(members, least, 0, more);
        if (most > least && code[next] == GREEDY) {
            push(next, most, least);
        }
        return most;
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
        boolean before = at > start && word.widthAt(bytes, previous(at)) != 0;
        boolean after = at < end && word.widthAt(bytes, at) != 0;
        return before != after == wanted;
    }

    private boolean looksLike(int first, int from, int charactersBack) {
        int at = from;
        for (int count = 0; count < charactersBack; count++) {
            if (at == start) {
                return false;
            }
            at = previous(at);
        }
        return run(first, at) != FAILED;
    }

    private int previous(int from) {
        int at = from - 1;
        while (bytes[at] < (byte) 0xC0) {
            at--;
        }
        return at;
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
