package redlib.runtime;

/**
 * The bytes that lead to a member's value in a JSON object, such as {@code , "name": }, and what they were found to
 * mean. The lines of a file mostly repeat these in the same order, so one comparison stands in for parsing them.
 */
final class JsonLead {
    final int length;
    /** The member's place among the layout's fields, or -1 if the mapper does not use it. */
    final int field;
    /** The lead that followed this one last time. */
    JsonLead next;

    private final long first;
    private final long firstMask;
    private final long second;
    private final long secondMask;
    /** The words after the second, of which the last ends with the lead and may overlap the one before. */
    private final long[] rest;

    JsonLead(byte[] bytes, int start, int end, int field) {
        this.field = field;
        length = end - start;
        firstMask = mask(length);
        secondMask = mask(length - 8);
        first = Words.get(bytes, start) & firstMask;
        second = Words.get(bytes, start + 8) & secondMask;
        rest = new long[Math.max(0, length - 9) / 8];
        for (int i = 0; i < rest.length; i++) {
            rest[i] = restWord(bytes, start, i);
        }
    }

    boolean isAt(byte[] bytes, int at) {
        if ((Words.get(bytes, at) & firstMask ^ first | Words.get(bytes, at + 8) & secondMask ^ second) != 0) {
            return false;
        }
        // A lead holds no line end, so this stops within a word of the line's.
        return length <= 16 || restWord(bytes, at, 0) == rest[0] && (length <= 24 || restIsAt(bytes, at));
    }

    private boolean restIsAt(byte[] bytes, int at) {
        for (int i = 1; i < rest.length; i++) {
            if (restWord(bytes, at, i) != rest[i]) {
                return false;
            }
        }
        return true;
    }

    private long restWord(byte[] bytes, int start, int index) {
        return Words.get(bytes, start + Math.min(16 + 8 * index, length - 8));
    }

    private static long mask(int bytes) {
        return bytes >= 8 ? -1 : Words.first(-1, Math.max(0, bytes));
    }
}
