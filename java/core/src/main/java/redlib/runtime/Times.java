package redlib.runtime;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;

/**
 * Python's {@code datetime}: 56 bits of the clock's microseconds since 1970, which reach from the year 829 to 3110,
 * above a byte for the zone. A zone is an offset in quarters of an hour, or {@link #NAIVE}.
 *
 * <p>A {@code date} is its naive midnight, and a {@code timedelta} is a count of microseconds.
 */
public final class Times {
    public static final long NAIVE = Byte.MIN_VALUE;

    static final long SECOND = 1_000_000;
    static final long MINUTE = 60 * SECOND;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;
    static final int ZONE_MINUTES = 15;

    private static final long ORDINAL_OF_1970 = 719_163;
    private static final int ZONE_BITS = 8;

    private Times() {
    }

    public static long ofDate(long year, long month, long day) {
        // Past a C int, Python raises OverflowError.
        Usual.require((int) year == year && (int) month == month && (int) day == day);
        requireValid(year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1
            && (day <= 28 || day <= Month.of((int) month).length(Year.isLeap(year))));
        return pack(LocalDate.of((int) year, (int) month, (int) day).toEpochDay() * DAY, NAIVE);
    }

    /** The microseconds since midnight. */
    public static long ofClock(long hour, long minute, long second, long microsecond) {
        Usual.require((int) hour == hour && (int) minute == minute && (int) second == second
            && (int) microsecond == microsecond);
        requireValid((hour | minute | second | microsecond) >= 0 && hour < 24 && minute < 60 && second < 60
            && microsecond < SECOND);
        return hour * HOUR + minute * MINUTE + second * SECOND + microsecond;
    }

    /** In UTC. Python rounds the fraction by itself, half to even. */
    public static long ofTimestamp(double seconds) {
        Usual.require(Math.abs(seconds) < 1e12);
        long whole = (long) seconds;
        return pack(whole * SECOND + (long) Math.rint((seconds - whole) * SECOND), 0);
    }

    /** Throws for a naive time unless the local zone is UTC. Python rounds twice for such a one. */
    public static double timestamp(long time, boolean localIsUtc) {
        if (zone(time) != NAIVE) {
            return Ints.divide(instant(time), SECOND);
        }
        Usual.require(localIsUtc);
        return Math.floorDiv(clock(time), SECOND) + microsecond(time) / 1e6;
    }

    public static long year(long time) {
        return calendar(time).getYear();
    }

    public static long month(long time) {
        return calendar(time).getMonthValue();
    }

    public static long day(long time) {
        return calendar(time).getDayOfMonth();
    }

    public static long hour(long time) {
        return Math.floorMod(clock(time), DAY) / HOUR;
    }

    public static long minute(long time) {
        return Math.floorMod(clock(time), HOUR) / MINUTE;
    }

    public static long second(long time) {
        return Math.floorMod(clock(time), MINUTE) / SECOND;
    }

    public static long microsecond(long time) {
        return Math.floorMod(clock(time), SECOND);
    }

    public static long toordinal(long time) {
        return Math.floorDiv(clock(time), DAY) + ORDINAL_OF_1970;
    }

    public static long weekday(long time) {
        return (toordinal(time) + 6) % 7;
    }

    public static long isoweekday(long time) {
        return weekday(time) + 1;
    }

    public static long isoYear(long time) {
        return calendar(time).get(IsoFields.WEEK_BASED_YEAR);
    }

    public static long isoWeek(long time) {
        return calendar(time).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
    }

    public static long date(long time) {
        return pack(Math.floorDiv(clock(time), DAY) * DAY, NAIVE);
    }

    public static long zone(long time) {
        return (byte) time;
    }

    /** The same reading of the clock in another zone. */
    public static long withZone(long time, long zone) {
        return pack(clock(time), zone);
    }

    /** The same instant in another zone. */
    public static long inZone(long time, long zone) {
        Usual.require(zone(time) != NAIVE);
        return pack(instant(time) + zone * ZONE_MINUTES * MINUTE, zone);
    }

    public static long plus(long time, long microseconds) {
        return pack(Math.addExact(clock(time), microseconds), zone(time));
    }

    public static long minus(long later, long earlier) {
        Usual.require(zone(later) == NAIVE == (zone(earlier) == NAIVE));
        return instant(later) - instant(earlier);
    }

    /** A date as reductions take it. */
    public static LocalDate calendar(long time) {
        return LocalDate.ofEpochDay(Math.floorDiv(clock(time), DAY));
    }

    /** A datetime as reductions take it. */
    public static Object box(long time) {
        LocalDateTime local = calendar(time).atStartOfDay().plusNanos(Math.floorMod(clock(time), DAY) * 1000);
        return zone(time) == NAIVE ? local
            : local.atOffset(ZoneOffset.ofTotalSeconds((int) zone(time) * ZONE_MINUTES * 60));
    }

    /** The same for times that are equal. */
    static long instant(long time) {
        return clock(time) - (zone(time) == NAIVE ? 0 : zone(time) * ZONE_MINUTES * MINUTE);
    }

    private static long clock(long time) {
        return time >> ZONE_BITS;
    }

    private static long pack(long clock, long zone) {
        Usual.require(clock << ZONE_BITS >> ZONE_BITS == clock);
        return clock << ZONE_BITS | zone & 0xFF;
    }

    private static void requireValid(boolean valid) {
        if (!valid) {
            throw Raised.VALUE_ERROR;
        }
    }
}
