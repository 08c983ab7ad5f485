package redlib.kernel;

import redlib.runtime.Bitmap;
import redlib.runtime.Utf8;
import redlib.runtime.View;

/**
 * Finds a batch of CSV rows and the ends of their fields, by the rules of Python's {@code csv} module.
 *
 * <p>A regular stretch is read from bitmaps, 64 bytes at a time. One with a stray quote, a blank or ragged row or bad
 * UTF-8 is read again a byte at a time.
 */
final class CsvScanner {
    private static final int MOST_ROWS = 512;
    private static final int MOST_FIELDS = 8192;

    /** Where each row starts. */
    final int[] starts;
    /** For each row, where its fields end: at a delimiter or a line end. */
    final int[] ends;
    int rowCount;
    /** Whether a field may hold a doubled quote. */
    boolean escapes;
    /** The start of a row for Python to judge, which comes after the others and ends the batch; or -1. */
    int oddStart;

    private final int delimiter;
    private final int quote;
    private final boolean padded;
    private final int width;
    private final int named;
    /** Null if the header is not looked for. */
    private final CsvHeader header;
    private final int batchFields;
    /** For each byte: whether a blank row can hold it. */
    private final boolean[] filler = new boolean[256];
    private final Utf8 utf8 = new Utf8();
    private final Marks delimiterMarks = new Marks();
    private final Marks quoteMarks = new Marks();
    private final Marks feedMarks = new Marks();
    private final Marks returnMarks = new Marks();

    /** The end of the block's last line. */
    private int limit;
    private boolean valid;

    /** The quote is 256 if there is none. Of a row's {@code width} fields, those after the named must be empty. */
    CsvScanner(int delimiter, int quote, boolean padded, int width, int named, CsvHeader header) {
        this.delimiter = delimiter;
        this.quote = quote;
        this.padded = padded;
        this.width = width;
        this.named = named;
        this.header = header;
        batchFields = width * Math.max(1, Math.min(MOST_ROWS, MOST_FIELDS / width));
        ends = new int[batchFields + 128];
        starts = new int[ends.length / width + 1];
        for (int value : new int[] {' ', '\t', '\r', '\n', delimiter, quote > 255 ? ' ' : quote}) {
            filler[value] = true;
        }
    }

    /** Takes up a block as {@link BlockReader} gives it. */
    void begin(byte[] bytes, long lines) {
        limit = View.end(lines);
        valid = utf8.isValidBlock(bytes, View.start(lines), limit);
        delimiterMarks.find(bytes, lines, delimiter);
        quoteMarks.find(bytes, lines, quote);
        feedMarks.find(bytes, lines, '\n');
        returnMarks.find(bytes, lines, '\r');
    }

    /** Finds the next rows and returns where they end, which is {@code from} if nothing whole is left. */
    int scan(byte[] bytes, int from) {
        oddStart = -1;
        int start = pastLineEnds(bytes, from);
        if (valid && scanBitmaps(start) && rowCount > 0 && rowsAreRegular(bytes, start)) {
            return ends[rowCount * width - 1] + 1;
        }
        return scanBytes(bytes, start, limit);
    }

    /**
     * Fills ends and counts rows, and tells whether every quote opens a field, closes one or is doubled. A run of CRs
     * and LFs is one line end, since blank lines are skipped anyway.
     */
    private boolean scanBitmaps(int start) {
        long wanted = -1L << (start & 7);
        long fieldStart = 1L << (start & 7);
        long wasInside = 0;
        long wasLineEnd = 0;
        long wasClosing = 0;
        long stray = 0;
        long doubled = 0;
        int fields = 0;
        int rows = 0;
        for (int at = start & ~7; at < limit && fields < batchFields; at += 64) {
            long breaks = feedMarks.word(at) | returnMarks.word(at);
            long marks = (delimiterMarks.word(at) | breaks) & wanted;
            long quotes = quoteMarks.word(at) & wanted;
            long inside = runningParity(quotes) ^ wasInside;
            long separators = marks & ~inside;
            long lineEnds = separators & breaks;
            long repeats = lineEnds & (lineEnds << 1 | wasLineEnd);
            long closing = quotes & ~inside;
            long afterClosing = closing << 1 | wasClosing;
            stray |= quotes & inside & ~(separators << 1 | fieldStart | afterClosing);
            stray |= afterClosing & ~(marks | quotes);
            doubled |= afterClosing & quotes;
            wanted = -1;
            fieldStart = separators >>> 63;
            wasInside = inside >> 63;
            wasLineEnd = lineEnds >>> 63;
            wasClosing = closing >>> 63;
            rows += Long.bitCount(lineEnds ^ repeats);
            fields = addEnds(separators ^ repeats, at, fields);
        }
        escapes = doubled != 0;
        rowCount = rows;
        return stray == 0 && (long) rows * width <= fields;
    }

    private static int pastLineEnds(byte[] bytes, int from) {
        int at = from;
        while (BlockReader.isLineEnd(bytes[at])) {
            at++;
        }
        return at;
    }

    /** Sets each bit that has an odd number of set bits at or below it. */
    private static long runningParity(long bits) {
        long parity = bits ^ bits << 1;
        parity ^= parity << 2;
        parity ^= parity << 4;
        parity ^= parity << 8;
        parity ^= parity << 16;
        return parity ^ parity << 32;
    }

    /** Writes ten at a time whether or not there are as many, since a loop over the exact number mispredicts. */
    private int addEnds(long found, int base, int count) {
        int[] into = ends;
        long bits = found;
        int next = count;
        do {
            for (int i = 0; i < 10; i++) {
                into[next + i] = base + Long.numberOfTrailingZeros(bits);
                bits &= bits - 1;
            }
            next += 10;
        } while (bits != 0);
        return count + Long.bitCount(found);
    }

    /** Fills starts. If each row's last field ends a line, then no other does, as that uses up all the line ends. */
    private boolean rowsAreRegular(byte[] bytes, int first) {
        int start = first;
        for (int row = 0, last = width - 1; row < rowCount; row++, last += width) {
            int end = ends[last];
            boolean maybeBlank = filler[bytes[start] & 0xFF] & filler[bytes[start + 1] & 0xFF];
            if (bytes[end] == delimiter || maybeBlank && isFiller(bytes, start, end) || mayBeHeader(bytes, row)) {
                return false;
            }
            starts[row] = start;
            start = pastLineEnds(bytes, end + 1);
        }
        for (int row = 0; named < width && row < rowCount; row++) {
            if (!unnamedAreEmpty(bytes, row)) {
                return false;
            }
        }
        return true;
    }

    private boolean mayBeHeader(byte[] bytes, int row) {
        if (header == null) {
            return false;
        }
        int field = row * width + header.column;
        return header.isName(bytes, fieldStart(bytes, ends[field - 1] + 1), ends[field]);
    }

    /** Where a field's text or opening quote is, given the position after the separator before it. */
    int fieldStart(byte[] bytes, int from) {
        int at = from;
        while (padded && bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    private boolean isFiller(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && filler[bytes[at] & 0xFF]) {
            at++;
        }
        return at == end;
    }

    private boolean unnamedAreEmpty(byte[] bytes, int row) {
        for (int column = named; column < width; column++) {
            int start = ends[row * width + column - 1] + 1;
            int end = ends[row * width + column];
            boolean twoQuotes = bytes[start] == quote && bytes[start + 1] == quote;
            if (!isBlank(bytes, twoQuotes ? start + 2 : start, end)) {
                return false;
            }
        }
        return true;
    }

    private boolean isBlank(byte[] bytes, int start, int end) {
        for (int at = start; at < end; at++) {
            if (bytes[at] == quote || !filler[bytes[at] & 0xFF]) {
                return false;
            }
        }
        return true;
    }

    private int scanBytes(byte[] bytes, int first, int end) {
        rowCount = 0;
        escapes = true;
        int start = first;
        while (rowCount * width < batchFields && oddStart < 0) {
            int next = scanRow(bytes, start, end);
            if (next > end) {
                break;
            }
            start = next;
        }
        return start;
    }

    /** Adds, skips or marks as odd the row at {@code start}. Gives its end, past {@code end} if it is not whole. */
    private int scanRow(byte[] bytes, int start, int end) {
        boolean wellQuoted = true;
        int fields = 0;
        int at = start;
        do {
            at = fieldStart(bytes, at);
            if (bytes[at] == quote) {
                at = pastQuoted(bytes, at, end);
                wellQuoted &= isSeparator(bytes[at]);
            }
            while (at < end && !isSeparator(bytes[at])) {
                at++;
            }
            if (at >= end) {
                return end + 1;
            }
            ends[rowCount * width + Math.min(fields++, width)] = at;
        } while (bytes[at++] == delimiter);
        if (isBlank(bytes, start, at)) {
            return at;
        }
        if (wellQuoted && fields == width && unnamedAreEmpty(bytes, rowCount) && !isFiller(bytes, start, at)
            && !mayBeHeader(bytes, rowCount) && (valid || Utf8.isValid(bytes, start, at))) {
            starts[rowCount++] = start;
        } else {
            oddStart = start;
        }
        return at;
    }

    private int pastQuoted(byte[] bytes, int opening, int end) {
        for (int at = opening + 1; at < end; at++) {
            if (bytes[at] == quote && bytes[++at] != quote) {
                return at;
            }
        }
        return end;
    }

    private boolean isSeparator(byte value) {
        return value == delimiter || BlockReader.isLineEnd(value);
    }

    /** Where a byte is in the block, if anywhere. */
    private static final class Marks {
        private final Bitmap bitmap = new Bitmap();
        private boolean any;

        void find(byte[] bytes, long block, int value) {
            any = value <= 255 && bitmap.mark(bytes, block, value);
        }

        long word(int at) {
            return any ? bitmap.word(at) : 0;
        }
    }
}
