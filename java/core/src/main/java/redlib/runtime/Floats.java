package redlib.runtime;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Python's {@code float}, where it differs from Java's {@code double}. */
public final class Floats {
    /** Each is a float exactly. */
    private static final double[] TENS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

    private Floats() {
    }

    public static double divide(double left, double right) {
        return left / divisor(right);
    }

    /** The remainder, with the sign of the divisor. */
    public static double modulo(double left, double right) {
        double rest = left % divisor(right);
        if (rest == 0) {
            return Math.copySign(0, right);
        }
        return rest < 0 == right < 0 ? rest : rest + right;
    }

    public static double floorDivide(double left, double right) {
        double rest = left % divisor(right);
        double whole = (left - rest) / right;
        if (rest != 0 && rest < 0 != right < 0) {
            whole -= 1;
        }
        if (whole == 0) {
            return Math.copySign(0, left / right);
        }
        // The division may have rounded, so take the nearest whole number.
        double below = Math.floor(whole);
        return whole - below > 0.5 ? below + 1 : below;
    }

    public static double square(double value) {
        double result = value * value;
        Usual.require(result != Double.POSITIVE_INFINITY || Double.isInfinite(value));
        return result;
    }

    /** Python has its own rules for each result that is not finite. */
    public static double power(double base, double exponent) {
        return finite(Math.pow(base, exponent));
    }

    static double finite(double result) {
        Usual.require(Double.isFinite(result));
        return result;
    }

    public static long truncate(double value) {
        if (!(Math.abs(value) < 0x1p63)) {
            throw Double.isNaN(value) ? Raised.VALUE_ERROR : Unusual.RECORD;
        }
        return (long) value;
    }

    public static long floor(double value) {
        return truncate(Math.floor(value));
    }

    public static long ceil(double value) {
        return truncate(Math.ceil(value));
    }

    public static long round(double value) {
        return truncate(Math.rint(value));
    }

    /** Python's {@code round(value, digits)}, which rounds the exact value. */
    public static double roundTo(double value, long digits) {
        double units = nearestUnits(value, digits);
        if (!Double.isNaN(units)) {
            return digits < 0 ? units * TENS[(int) -digits] : units / TENS[(int) digits];
        }
        if (!Double.isFinite(value)) {
            return value;
        }
        Usual.require(digits > -300 && digits < 300);
        String rounded = new BigDecimal(value).setScale((int) digits, RoundingMode.HALF_EVEN).toString();
        return Math.copySign(Double.parseDouble(rounded), value);
    }

    /** The nearest whole number of units in a decimal place, or NaN where float arithmetic cannot tell. */
    static double nearestUnits(double value, long digits) {
        if (digits <= -TENS.length || digits >= TENS.length) {
            return Double.NaN;
        }
        double scaled = digits < 0 ? value / TENS[(int) -digits] : value * TENS[(int) digits];
        double whole = Math.rint(scaled);
        // Rounding is monotonic and these halves are floats, so only a result that is a half is in doubt.
        return Math.abs(scaled) < 0x1p51 && Math.abs(scaled - whole) < 0.5 ? whole : Double.NaN;
    }

    public static boolean isInteger(double value) {
        return value - Math.rint(value) == 0;
    }

    /** Throws for NaN, which Python's containers compare by identity. */
    public static double ordinary(double value) {
        Usual.require(!Double.isNaN(value));
        return value;
    }

    /** What adding two floats loses. */
    public static double roundingError(double left, double right) {
        double sum = left + right;
        return Math.abs(left) >= Math.abs(right) ? left - sum + right : right - sum + left;
    }

    /** The end of Python's compensated {@code sum}. */
    public static double compensated(double total, double lost) {
        return lost != 0 && Double.isFinite(lost) ? total + lost : total;
    }

    private static double divisor(double value) {
        if (value == 0) {
            throw Raised.ZERO_DIVISION_ERROR;
        }
        return value;
    }
}
