package redlib.runtime;

import java.nio.IntBuffer;

/**
 * The methods of Python's {@code re.Pattern}, for one thread. A match is a view of its groups, the whole match first.
 * The text that was searched is in the cell before them.
 *
 * <p>It is built from the ints of a {@code redlib.compiler.regex.instructions.Program}.
 */
public final class Regex {
    /** In place of a match, or of a group that took no part in one. */
    public static final long NO_MATCH = Cells.NONE;

    private final int groups;
    private final CharClass runStart;
    private final CharClass run;
    private final Backtracker matcher;

    public Regex(Memory memory, long program) {
        IntBuffer ints = IntBuffer.allocate(View.length(program));
        for (int i = 0; i < View.length(program); i++) {
            ints.put(i, (int) Sequences.at(memory, program, i));
        }
        groups = ints.get();
        CharClass[] classes = new CharClass[ints.get()];
        for (int i = 0; i < classes.length; i++) {
            int[] ranges = new int[ints.get()];
            ints.get(ranges);
            classes[i] = new CharClass(ranges);
        }
        boolean isRun = ints.get() != 0;
        runStart = isRun ? classes[ints.get()] : null;
        run = isRun ? classes[ints.get()] : null;
        CharClass passed = classes[ints.get()];
        matcher = new Backtracker(memory, RegexStep.readAll(ints, classes), passed, groups);
    }

    public long match(Memory memory, long text) {
        return matcher.match(text, false) ? pushMatch(memory, text) : NO_MATCH;
    }

    public long fullmatch(Memory memory, long text) {
        return matcher.match(text, true) ? pushMatch(memory, text) : NO_MATCH;
    }

    public long search(Memory memory, long text) {
        return matcher.findFirst(text) ? pushMatch(memory, text) : NO_MATCH;
    }

    /** The list of the matches that {@code finditer} gives. */
    public long findMatches(Memory memory, long text) {
        int first = memory.cellTop;
        for (boolean found = matcher.findFirst(text); found; found = matcher.findNext()) {
            pushMatch(memory, text);
        }
        int end = memory.cellTop;
        for (int match = first + 1; match < end; match += groups + 2) {
            memory.pushCell(View.of(match, groups + 1));
        }
        return View.between(end, memory.cellTop);
    }

    public long findAll(Memory memory, long text) {
        return run == null ? findAllByMatching(memory, text) : run.runs(memory, text, runStart);
    }

    /** Python's {@code split}, for a pattern without groups. */
    public long split(Memory memory, long text) {
        int first = memory.cellTop;
        int field = View.start(text);
        for (boolean found = matcher.findFirst(text); found; found = matcher.findNext()) {
            long match = matcher.group(0, NO_MATCH);
            memory.pushCell(View.between(field, View.start(match)));
            field = View.end(match);
        }
        memory.pushCell(View.between(field, View.end(text)));
        return View.between(first, memory.cellTop);
    }

    /** Python's {@code sub}, for a replacement without backslashes. */
    public long replaceAll(Memory memory, long text, long literal) {
        int first = memory.byteTop;
        int kept = View.start(text);
        for (boolean found = matcher.findFirst(text); found; found = matcher.findNext()) {
            long match = matcher.group(0, NO_MATCH);
            memory.pushText(memory.bytes, View.between(kept, View.start(match)));
            memory.pushText(memory.bytes, literal);
            kept = View.end(match);
        }
        memory.pushText(memory.bytes, View.between(kept, View.end(text)));
        return View.between(first, memory.byteTop);
    }

    private long findAllByMatching(Memory memory, long text) {
        int first = memory.cellTop;
        for (boolean found = matcher.findFirst(text); found; found = matcher.findNext()) {
            pushGroups(memory, Math.min(1, groups), View.of(0, 0));
        }
        int end = memory.cellTop;
        if (groups <= 1) {
            return View.between(first, end);
        }
        for (int tuple = first; tuple < end; tuple += groups) {
            memory.pushCell(View.of(tuple, groups));
        }
        return View.between(end, memory.cellTop);
    }

    private long pushMatch(Memory memory, long text) {
        memory.pushCell(text);
        return pushGroups(memory, 0, NO_MATCH);
    }

    private long pushGroups(Memory memory, int firstGroup, long absent) {
        int top = memory.reserveCells(groups + 1);
        for (int group = firstGroup; group <= groups; group++) {
            memory.cells[top++] = matcher.group(group, absent);
        }
        return memory.takeCells(top);
    }
}
