package redlib.runtime;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;

/**
 * Python's {@code strftime}, in English. Two directives of our own serve {@code isoformat}: {@code %.} is the
 * fraction of a second if there is one, and {@code %:} is the offset with a colon.
 */
public final class TimeFormats {
    static final byte[][] MONTHS =
        names("January February March April May June July August September October November December");
    static final byte[][] WEEKDAYS = names("Monday Tuesday Wednesday Thursday Friday Saturday Sunday");
    static final byte[][] HALVES = names("AM PM");

    /** No directive of two bytes writes more than twice this. */
    private static final int GROWTH = 5;

    private TimeFormats() {
    }

    public static long format(Memory memory, long time, long format) {
        LocalDate date = Times.calendar(time);
        // Platforms pad a shorter year in different ways.
        Usual.require(date.getYear() > 1000);
        int to = memory.reserveBytes(GROWTH * View.length(format));
        byte[] bytes = memory.bytes;
        for (int at = View.start(format); at < View.end(format); at++) {
            if (bytes[at] == '%') {
                to = dateField(bytes, to, bytes[++at], time, date);
            } else {
                bytes[to++] = bytes[at];
            }
        }
        return memory.takeBytes(to);
    }

    private static int dateField(byte[] bytes, int to, int directive, long time, LocalDate date) {
        switch (directive) {
            case 'Y':
            case 'y':
                return digits(bytes, to, date.getYear(), directive == 'Y' ? 4 : 2);
            case 'm':
                return digits(bytes, to, date.getMonthValue(), 2);
            case 'd':
                return digits(bytes, to, date.getDayOfMonth(), 2);
            case 'b':
            case 'B':
                return name(bytes, to, MONTHS[date.getMonthValue() - 1], directive == 'b');
            case 'j':
                return digits(bytes, to, date.getDayOfYear(), 3);
            default:
                return weekField(bytes, to, directive, time, date);
        }
    }

    private static int weekField(byte[] bytes, int to, int directive, long time, LocalDate date) {
        switch (directive) {
            case 'a':
            case 'A':
                return name(bytes, to, WEEKDAYS[(int) Times.weekday(time)], directive == 'a');
            case 'u':
                return digits(bytes, to, Times.isoweekday(time), 1);
            case 'w':
                return digits(bytes, to, Times.isoweekday(time) % 7, 1);
            case 'U':
                return digits(bytes, to, (date.getDayOfYear() + 6 - Times.isoweekday(time) % 7) / 7, 2);
            case 'W':
                return digits(bytes, to, (date.getDayOfYear() + 6 - Times.weekday(time)) / 7, 2);
            case 'G':
                return digits(bytes, to, Times.isoYear(time), 4);
            case 'V':
                return digits(bytes, to, Times.isoWeek(time), 2);
            default:
                return clockField(bytes, to, directive, time);
        }
    }

    private static int clockField(byte[] bytes, int to, int directive, long time) {
        switch (directive) {
            case 'H':
                return digits(bytes, to, Times.hour(time), 2);
            case 'I':
                return digits(bytes, to, (Times.hour(time) + 11) % 12 + 1, 2);
            case 'p':
                return name(bytes, to, HALVES[(int) Times.hour(time) / 12], false);
            case 'M':
                return digits(bytes, to, Times.minute(time), 2);
            case 'S':
                return digits(bytes, to, Times.second(time), 2);
            case 'f':
                return digits(bytes, to, Times.microsecond(time), 6);
            case '.':
                bytes[to] = '.';
                return Times.microsecond(time) == 0 ? to : digits(bytes, to + 1, Times.microsecond(time), 6);
            case 'z':
            case ':':
                return Times.zone(time) == Times.NAIVE ? to : offset(bytes, to, Times.zone(time), directive == ':');
            default:
                bytes[to] = '%';
                return to + 1;
        }
    }

    private static int offset(byte[] bytes, int to, long zone, boolean withColon) {
        long minutes = Math.abs(zone) * Times.ZONE_MINUTES;
        bytes[to] = (byte) (zone < 0 ? '-' : '+');
        int next = digits(bytes, to + 1, minutes / 60, 2);
        bytes[next] = ':';
        return digits(bytes, withColon ? next + 1 : next, minutes % 60, 2);
    }

    /** Writes the last digits of a number, and gives their end. */
    private static int digits(byte[] bytes, int to, long value, int count) {
        int rest = (int) value;
        for (int at = to + count - 1; at >= to; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return to + count;
    }

    private static int name(byte[] bytes, int to, byte[] name, boolean isShort) {
        int length = isShort ? 3 : name.length;
        System.arraycopy(name, 0, bytes, to, length);
        return to + length;
    }

    private static byte[][] names(String words) {
        String[] texts = words.split(" ");
        byte[][] names = new byte[texts.length][];
        for (int i = 0; i < texts.length; i++) {
            names[i] = texts[i].getBytes(StandardCharsets.US_ASCII);
        }
        return names;
    }
}
