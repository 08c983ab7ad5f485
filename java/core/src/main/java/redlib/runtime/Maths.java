package redlib.runtime;

/** The functions of Python's {@code math} that can fail. */
public final class Maths {
    private static final double LOG2_E = 1.4426950408889634;
    /** The rest of log2(e), past {@link #LOG2_E}. */
    private static final double LOG2_E_REST = 2.0355273740931033e-17;

    private Maths() {
    }

    public static double sqrt(double x) {
        return Math.sqrt(inDomain(x, !(x < 0)));
    }

    public static double exp(double x) {
        return finite(Math.exp(x));
    }

    public static double expm1(double x) {
        return finite(Math.expm1(x));
    }

    public static double log(double x) {
        return Math.log(inDomain(x, !(x <= 0)));
    }

    public static double log10(double x) {
        return Math.log10(inDomain(x, !(x <= 0)));
    }

    public static double log1p(double x) {
        return Math.log1p(inDomain(x, !(x <= -1)));
    }

    /** Exact for powers of two. */
    public static double log2(double x) {
        Usual.require(finite(inDomain(x, !(x <= 0))) >= Double.MIN_NORMAL);
        int exponent = Math.getExponent(x * Math.sqrt(2));
        double log = Math.log(Math.scalb(x, -exponent));
        return Math.fma(log, LOG2_E, exponent + log * LOG2_E_REST);
    }

    public static double sin(double x) {
        return Math.sin(inDomain(x, !Double.isInfinite(x)));
    }

    public static double cos(double x) {
        return Math.cos(inDomain(x, !Double.isInfinite(x)));
    }

    public static double tan(double x) {
        return Math.tan(inDomain(x, !Double.isInfinite(x)));
    }

    public static double asin(double x) {
        return Math.asin(inDomain(x, !(Math.abs(x) > 1)));
    }

    public static double acos(double x) {
        return Math.acos(inDomain(x, !(Math.abs(x) > 1)));
    }

    public static double fmod(double x, double y) {
        return finite(x % y);
    }

    /** The length of a vector, worked out in twice the precision and then rounded. */
    public static double norm(Memory memory, long vector) {
        double sum = 0;
        double lost = 0;
        boolean zero = true;
        for (int at = View.start(vector); at < View.end(vector); at++) {
            double x = Double.longBitsToDouble(memory.cells[at]);
            double square = x * x;
            lost += Math.fma(x, x, -square) + Floats.roundingError(sum, square);
            sum += square;
            zero &= x == 0;
        }
        if (zero) {
            return 0;
        }
        Usual.require(sum > 1e-250 && sum < 1e300);
        double root = Math.sqrt(sum);
        return root + (Math.fma(-root, root, sum) + lost) / (2 * root);
    }

    private static double inDomain(double x, boolean allowed) {
        if (!allowed) {
            throw Raised.VALUE_ERROR;
        }
        return x;
    }

    private static double finite(double result) {
        Usual.require(Double.isFinite(result));
        return result;
    }
}
