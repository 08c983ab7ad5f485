package redlib.runtime;

/** Python's {@code strptime} and {@code fromisoformat}, for times that are written in the usual way. */
public final class TimeParser {
    private static final int ISO_DATE = "2024-01-31".length();

    private final byte[] bytes;
    private final int end;
    private int at;
    /** Whether all so far was usual. If not, the fields mean nothing. */
    private boolean usual = true;

    private int year = 1900;
    private int month = 1;
    private int day = 1;
    private int hour;
    private int minute;
    private int second;
    private int microsecond;
    private long zone = Times.NAIVE;
    private boolean twelveHours;
    private boolean afternoon;

    private TimeParser(Memory memory, long text) {
        bytes = memory.bytes;
        at = View.start(text);
        end = View.end(text);
    }

    /** The time, or {@link Cells#NONE} if Python may read the text otherwise or not at all. */
    public static long byFormat(Memory memory, long text, long format) {
        TimeParser parser = new TimeParser(memory, text);
        byte[] bytes = memory.bytes;
        for (int next = View.start(format); next < View.end(format); next++) {
            if (bytes[next] == '%') {
                parser.field(bytes[++next]);
            } else {
                parser.expect(bytes[next]);
                // A space in a format stands for any number of them.
                while (bytes[next] == ' ' && parser.take(' ')) {
                    next += next + 1 < View.end(format) && bytes[next + 1] == ' ' ? 1 : 0;
                }
            }
        }
        return parser.result();
    }

    public static long iso(Memory memory, long text, boolean withClock) {
        TimeParser parser = new TimeParser(memory, text);
        parser.year = parser.number(4, 4, 9999);
        if (!parser.usual) {
            throw Raised.VALUE_ERROR;
        }
        parser.expect('-');
        parser.month = parser.number(2, 2, 99);
        parser.expect('-');
        parser.day = parser.number(2, 2, 99);
        if (withClock && View.length(text) > ISO_DATE) {
            parser.isoClock();
        }
        return Cells.present(parser.result());
    }

    private void isoClock() {
        usual &= take('T') || take(' ');
        hour = number(2, 2, 23);
        expect(':');
        minute = number(2, 2, 59);
        if (take(':')) {
            second = number(2, 2, 59);
            if (take('.') || take(',')) {
                fraction();
                while (isDigit()) {
                    at++;
                }
            }
        }
        if (at < end) {
            offset();
        }
    }

    private void field(int directive) {
        switch (directive) {
            case 'Y':
                year = number(4, 4, 9999);
                break;
            case 'y':
                year = (number(2, 2, 99) + 31) % 100 + 1969;
                break;
            case 'm':
                month = ordinal(12);
                break;
            case 'b':
            case 'B':
                month = name(TimeFormats.MONTHS, directive == 'b') + 1;
                break;
            case 'd':
                day = ordinal(31);
                break;
            case 'a':
            case 'A':
                name(TimeFormats.WEEKDAYS, directive == 'a');
                break;
            case 'z':
                offset();
                break;
            default:
                clockField(directive);
        }
    }

    private void clockField(int directive) {
        switch (directive) {
            case 'H':
            case 'I':
                twelveHours = directive == 'I';
                hour = twelveHours ? ordinal(12) % 12 : number(1, 2, 23);
                break;
            case 'p':
                afternoon = name(TimeFormats.HALVES, false) == 1;
                break;
            case 'M':
                minute = number(1, 2, 59);
                break;
            case 'S':
                second = number(1, 2, 59);
                break;
            case 'f':
                fraction();
                break;
            default:
                expect('%');
        }
    }

    private long result() {
        if (!usual || at != end) {
            return Cells.NONE;
        }
        long clock = Times.ofClock(twelveHours && afternoon ? hour + 12 : hour, minute, second, microsecond);
        return Times.withZone(Times.plus(Times.ofDate(year, month, day), clock), zone);
    }

    private void fraction() {
        int start = at;
        microsecond = number(1, 6, 999_999);
        for (int digits = at - start; digits < 6; digits++) {
            microsecond *= 10;
        }
    }

    private void offset() {
        zone = 0;
        if (!take('Z')) {
            boolean west = take('-');
            usual &= west || take('+');
            int minutes = 60 * number(2, 2, 23);
            take(':');
            minutes += number(2, 2, 59);
            usual &= minutes % Times.ZONE_MINUTES == 0 && !isDigit() && !take(':');
            zone = (west ? -minutes : minutes) / Times.ZONE_MINUTES;
        }
    }

    /** The index of the name that comes next, in any case. Its short form is its first three letters. */
    private int name(byte[][] names, boolean isShort) {
        for (int index = 0; index < names.length; index++) {
            byte[] name = names[index];
            int length = isShort ? 3 : name.length;
            int same = 0;
            while (same < length && ((bytes[at + same] ^ name[same]) & ~0x20) == 0) {
                same++;
            }
            if (same == length && at + length <= end) {
                at += length;
                return index;
            }
        }
        usual = false;
        return 0;
    }

    private int ordinal(int largest) {
        int value = number(1, 2, largest);
        usual &= value > 0;
        return value;
    }

    private int number(int fewestDigits, int mostDigits, int largest) {
        int value = 0;
        int digits = 0;
        for (; digits < mostDigits && isDigit(); digits++) {
            value = 10 * value + bytes[at++] - '0';
        }
        usual &= digits >= fewestDigits && value <= largest;
        return value;
    }

    private boolean isDigit() {
        return at < end && bytes[at] >= '0' && bytes[at] <= '9';
    }

    private void expect(int value) {
        usual &= take(value);
    }

    private boolean take(int value) {
        if (at == end || bytes[at] != value) {
            return false;
        }
        at++;
        return true;
    }
}
