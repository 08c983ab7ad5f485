package redlib.runtime;

/**
 * Finds where the pieces of a line of JSON end, and checks them as Python's {@code json.loads} would. Each method takes
 * the position of a piece and gives the one after it. Anything invalid or rare throws {@link Unusual}.
 *
 * <p>Every scan stops at the line's end, which must be there.
 */
final class JsonSyntax {
    /** What may follow a backslash, apart from {@code u}. */
    static final String ESCAPES = "\"\\/bfnrt";

    private static final int MAX_DEPTH = 100;
    /** Python can be set to refuse an integer of more than 640 digits. */
    private static final int MAX_NUMBER = 640;
    private static final long QUOTES = Words.repeat('"');
    private static final long BACKSLASHES = Words.repeat('\\');
    private static final long SPACES = Words.repeat(' ');
    private static final long TRUE = 0x65757274L;
    private static final long FALSE = 0x65736C6166L;
    private static final long NULL = 0x6C6C756EL;
    /** Each byte's value as a digit, or -1. */
    private static final byte[] HEX = new byte[256];

    static {
        for (int value = 0; value < HEX.length; value++) {
            HEX[value] = (byte) Character.digit(value, 16);
        }
    }

    private JsonSyntax() {
    }

    static int pastSpaces(byte[] bytes, int from) {
        int at = bytes[from] == ' ' ? from + 1 : from;
        return bytes[at] > ' ' ? at : pastMoreSpaces(bytes, at);
    }

    private static int pastMoreSpaces(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] == ' ' || bytes[at] == '\t') {
            at++;
        }
        return at;
    }

    /** Passes a punctuation mark, and the spaces on both sides of it. */
    static int pastMark(byte[] bytes, int from, int mark) {
        int at = bytes[from] == mark ? from : pastMoreSpaces(bytes, from);
        Usual.require(bytes[at] == mark);
        return pastSpaces(bytes, at + 1);
    }

    static int pastValue(byte[] bytes, int at, int depth) {
        byte first = bytes[at];
        if (first == '"') {
            return pastText(bytes, at);
        }
        if (first <= '9') {
            return pastNumber(bytes, at);
        }
        return first == '[' || first == '{' ? pastContainer(bytes, at, depth) : pastWord(bytes, at);
    }

    private static int pastContainer(byte[] bytes, int start, int depth) {
        Usual.require(depth < MAX_DEPTH);
        int closer = bytes[start] == '[' ? ']' : '}';
        int at = pastSpaces(bytes, start + 1);
        if (bytes[at] == closer) {
            return at + 1;
        }
        while (true) {
            if (closer == '}') {
                at = pastMark(bytes, pastText(bytes, at), ':');
            }
            at = bytes[at] == '"' ? pastText(bytes, at) : pastValue(bytes, at, depth + 1);
            at = bytes[at] > ' ' ? at : pastMoreSpaces(bytes, at);
            if (bytes[at] != ',') {
                Usual.require(bytes[at] == closer);
                return at + 1;
            }
            at = pastSpaces(bytes, at + 1);
        }
    }

    /** Passes {@code true}, {@code false} or {@code null}. */
    static int pastWord(byte[] bytes, int at) {
        long word = Words.get(bytes, at);
        int length = (byte) word == 'f' ? 5 : 4;
        word = Words.first(word, length);
        Usual.require(word == TRUE | word == FALSE | word == NULL);
        return at + length;
    }

    static int pastText(byte[] bytes, int start) {
        Usual.require(bytes[start] == '"');
        int end = pastPlain(bytes, start + 1);
        return bytes[end] == '"' ? end + 1 : pastEscapedText(bytes, end);
    }

    private static int pastEscapedText(byte[] bytes, int firstEscape) {
        int at = firstEscape;
        while (bytes[at] != '"') {
            // In most scripts but Latin, every letter is an escape.
            do {
                at = pastEscape(bytes, at);
            } while (bytes[at] == '\\');
            at = pastPlain(bytes, at);
        }
        return at + 1;
    }

    /** Stops at a quote, a backslash or a control character. Only text can hold UTF-8, so it is checked here. */
    static int pastPlain(byte[] bytes, int from) {
        int end = nextStop(bytes, from, -1);
        return bytes[end] < 0 ? pastUtf8(bytes, end) : end;
    }

    private static int pastUtf8(byte[] bytes, int from) {
        int end = nextStop(bytes, from, 0);
        Usual.require(Utf8.isValid(bytes, from, end));
        return end;
    }

    /** Takes two words at a time, since a branch on the length of short strings mispredicts. */
    private static int nextStop(byte[] bytes, int from, long alsoNonAscii) {
        for (int at = from; ; at += 16) {
            long first = stops(Words.get(bytes, at), alsoNonAscii);
            long second = stops(Words.get(bytes, at + 8), alsoNonAscii);
            if ((first | second) != 0) {
                int bits = Long.numberOfTrailingZeros(first);
                return at + (bits + (Long.numberOfTrailingZeros(second) & -(bits >>> 6)) >>> 3);
            }
        }
    }

    /** A borrow can spoil only the flags after the first. */
    private static long stops(long word, long alsoNonAscii) {
        long marks = (word ^ QUOTES) - Words.ONES | (word ^ BACKSLASHES) - Words.ONES | word - SPACES;
        return (marks & ~word | word & alsoNonAscii) & Words.FLAGS;
    }

    private static int pastEscape(byte[] bytes, int at) {
        Usual.require(bytes[at] == '\\');
        if (bytes[at + 1] == 'u') {
            codeUnit(bytes, at);
            return at + 6;
        }
        Usual.require(ESCAPES.indexOf(bytes[at + 1]) >= 0);
        return at + 2;
    }

    /** The value of the six-character escape at a position. */
    static char codeUnit(byte[] bytes, int escape) {
        int value = HEX[bytes[escape + 2] & 0xFF] << 12 | HEX[bytes[escape + 3] & 0xFF] << 8
            | HEX[bytes[escape + 4] & 0xFF] << 4 | HEX[bytes[escape + 5] & 0xFF];
        Usual.require(value >= 0 && bytes[escape] == '\\' && bytes[escape + 1] == 'u');
        return (char) value;
    }

    static int pastNumber(byte[] bytes, int start) {
        return pastFraction(bytes, pastInteger(bytes, start));
    }

    static int pastInteger(byte[] bytes, int start) {
        // No branch on the sign, which in real data is close to random.
        int first = start + ((bytes[start] & 0xFF ^ '-') - 1 >>> 31);
        int end = pastDigits(bytes, first);
        int digitsAfterZero = end - first - 1 & (bytes[first] ^ '0') - 1 >> 31;
        Usual.require(digitsAfterZero == 0 && end - first <= MAX_NUMBER);
        return end;
    }

    /** Passes the fraction and the exponent, if the number has them. */
    static int pastFraction(byte[] bytes, int start) {
        int end = bytes[start] == '.' ? pastDigits(bytes, start + 1) : start;
        if ((bytes[end] | 0x20) != 'e') {
            return end;
        }
        return pastDigits(bytes, bytes[end + 1] == '+' || bytes[end + 1] == '-' ? end + 2 : end + 1);
    }

    private static int pastDigits(byte[] bytes, int from) {
        int end = Parsing.skipDigits(bytes, from, Integer.MAX_VALUE);
        Usual.require(end > from);
        return end;
    }
}
