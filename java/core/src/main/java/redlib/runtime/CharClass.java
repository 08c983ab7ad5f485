package redlib.runtime;

import java.util.BitSet;

/** A set of code points, and the scanner for runs of them in UTF-8. */
final class CharClass {
    /** Text with a code point from here on, in the rarely used planes, goes to Python. */
    static final int LIMIT = 0x20000;

    private static final int ASCII = 0x80;
    private static final int WORD_RANGES = 4;

    private final long[] members;
    private final byte[] asciiMembers = new byte[256];

    /** For each ASCII range, what to add to a byte to flag that it is at or past the start, and past the end. */
    private final long[] bounds = new long[2 * WORD_RANGES];
    private final int asciiRanges;

    /** Whether it has all of ASCII but one or two characters, as {@code [^"]} does. Each fills a word. */
    private final boolean lacksFew;
    private final long firstLacked;
    private final long lastLacked;

    /** Takes ascending ranges, each as its first and last code point. */
    CharClass(int[] ranges) {
        members = new long[ranges.length == 0 ? 0 : (ranges[ranges.length - 1] >>> 6) + 1];
        int count = 0;
        for (int i = 0; i < ranges.length; i += 2) {
            add(ranges[i], ranges[i + 1]);
            if (ranges[i] < ASCII && count++ < WORD_RANGES) {
                bounds[i] = Words.repeat(ASCII - ranges[i]);
                bounds[i + 1] = Words.repeat(Math.max(0, ASCII - 1 - ranges[i + 1]));
            }
        }
        asciiRanges = count;
        BitSet lacked = new BitSet();
        for (int value = 0; value < ASCII; value++) {
            asciiMembers[value] = (byte) (contains(value) ? 1 : 0);
            lacked.set(value, !contains(value));
        }
        lacksFew = !lacked.isEmpty() && lacked.cardinality() <= 2;
        firstLacked = Words.repeat(lacked.nextSetBit(0));
        lastLacked = Words.repeat(lacked.length() - 1);
    }

    private void add(int first, int last) {
        for (int at = first; at <= last; at = (at | 63) + 1) {
            members[at >>> 6] |= -1L << at & -1L >>> 63 - Math.min(63, last - (at & ~63));
        }
    }

    private boolean contains(int codePoint) {
        if (codePoint >= LIMIT) {
            throw Unusual.RECORD;
        }
        return codePoint >>> 6 < members.length && (members[codePoint >>> 6] >>> codePoint & 1) != 0;
    }

    /** The length in bytes of the character at a position if it is a member, and otherwise 0. */
    int widthAt(byte[] bytes, int at) {
        int lead = bytes[at];
        if (lead >= 0) {
            return asciiMembers[lead];
        }
        return contains(Characters.codePoint(bytes, at)) ? Characters.width(bytes[at]) : 0;
    }

    /** The end of the run of members that starts at {@code from}. */
    int skip(byte[] bytes, int from, int end) {
        int at = skipAscii(bytes, from, end);
        return at < end && bytes[at] < 0 ? skipAny(bytes, at, end) : Math.min(at, end);
    }

    private int skipAny(byte[] bytes, int from, int end) {
        int at = from;
        for (int width; at < end && (width = widthAt(bytes, at)) != 0;) {
            at += width;
            at = bytes[at] < 0 ? at : skipAscii(bytes, at, end);
        }
        return Math.min(at, end);
    }

    /** It may go past the end. The steps are of a fixed size, so that no load waits for the one before. */
    private int skipAscii(byte[] bytes, int from, int end) {
        int at = from;
        long stops;
        if (lacksFew) {
            while ((stops = lackedFlags(Words.get(bytes, at))) == 0 && at < end) {
                at += Long.BYTES;
            }
        } else {
            while ((stops = ~asciiFlags(Words.get(bytes, at)) & Words.FLAGS) == 0 && at < end) {
                at += Long.BYTES;
            }
        }
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
    }

    /** The lowest flag is that of the first byte that is lacked, or is not ASCII. */
    private long lackedFlags(long word) {
        return ((word ^ firstLacked) - Words.ONES | (word ^ lastLacked) - Words.ONES | word) & Words.FLAGS;
    }

    /**
     * The list of the longest runs of members that start with a member of a subset. They are read off the edges of a
     * bitmap, 63 bytes at a time.
     */
    long runs(Memory memory, long text, CharClass first) {
        int plain = 1;
        byte[] bytes = memory.bytes;
        int end = View.end(text);
        int top = memory.cellTop;
        int open = -1;
        int at = View.start(text);
        while (at < end) {
            int stop = Math.min(end, at + 63);
            while (stop < end && bytes[stop] < (byte) 0xC0) {
                stop--;
            }
            long bits = bitmap(bytes, at, stop - at);
            memory.reserveCells(top - memory.cellTop);
            long[] cells = memory.cells;
            long starts = bits & ~(bits << 1);
            long ends = ~bits & bits << 1;
            if (open == at && (bits & 1) != 0) {
                cells[top - 1] += Long.numberOfTrailingZeros(ends);
                starts &= starts - 1;
                ends &= ends - 1;
            }
            for (; starts != 0; starts &= starts - 1, ends &= ends - 1) {
                int start = Long.numberOfTrailingZeros(starts);
                cells[top++] = View.of(at + start, Long.numberOfTrailingZeros(ends) - start);
                plain &= first.asciiMembers[bytes[at + start] & 0xFF];
            }
            open = stop & -(int) (bits >>> stop - at - 1);
            at = stop;
        }
        return memory.takeCells(plain != 0 || first == this ? top : trim(memory, top, first));
    }

    /** Drops what comes before the first character of each run that may start one, and gives the new top. */
    private int trim(Memory memory, int top, CharClass first) {
        byte[] bytes = memory.bytes;
        long[] cells = memory.cells;
        int kept = memory.cellTop;
        for (int i = kept; i < top; i++) {
            int start = View.start(cells[i]);
            int end = View.end(cells[i]);
            while (start < end && first.widthAt(bytes, start) == 0) {
                start += widthAt(bytes, start);
            }
            if (start < end) {
                cells[kept++] = View.between(start, end);
            }
        }
        return kept;
    }

    /** A bit for each of fewer than 64 bytes of whole characters, set in the bytes of members. */
    private long bitmap(byte[] bytes, int start, int length) {
        long bits = 0;
        long any = 0;
        int offset = 0;
        do {
            long word = Words.get(bytes, start + offset);
            bits |= Words.pack(asciiFlags(word)) << offset;
            any |= word;
            offset += 8;
        } while (offset < length);
        if ((any & Words.FLAGS) != 0) {
            bits |= nonAsciiBitmap(bytes, start, length);
        }
        return bits & ~(-1L << length);
    }

    private long nonAsciiBitmap(byte[] bytes, int start, int length) {
        long leads = 0;
        for (int offset = 0; offset < length; offset += 8) {
            long word = Words.get(bytes, start + offset);
            leads |= Words.pack(word & word << 1 & Words.FLAGS) << offset;
        }
        long bits = 0;
        for (leads &= ~(-1L << length); leads != 0; leads &= leads - 1) {
            int offset = Long.numberOfTrailingZeros(leads);
            bits |= ~(-1L << widthAt(bytes, start + offset)) << offset;
        }
        return bits;
    }

    private long asciiFlags(long word) {
        if (asciiRanges > WORD_RANGES) {
            long flags = 0;
            for (int shift = 0; shift < 64; shift += 8) {
                flags |= (long) asciiMembers[(int) (word >>> shift) & 0xFF] << shift;
            }
            return flags << 7;
        }
        long low = word & ~Words.FLAGS;
        long[] add = bounds;
        // Ranges do not overlap, so a member is past an odd number of bounds.
        long odd = low + add[3] ^ low + add[2] ^ low + add[1] ^ low + add[0];
        if (asciiRanges > 2) {
            odd ^= low + add[7] ^ low + add[6] ^ low + add[5] ^ low + add[4];
        }
        return odd & ~word & Words.FLAGS;
    }
}
