package redlib.runtime;

/** The functions of Python's {@code math} that can fail. */
public final class Maths {
    private static final double LOG2_E = 1.4426950408889634;
    /** The rest of log2(e), past {@link #LOG2_E}. */
    private static final double LOG2_E_REST = 2.0355273740931033e-17;

    private Maths() {
    }

    public static double sqrt(double x) {
        if (x < 0) {
            throw Raised.VALUE_ERROR;
        }
        return Math.sqrt(x);
    }

    /** Passes on what C gave for an argument, unless Python would raise. */
    public static double checked(double result, double x) {
        if (Double.isFinite(result) || Double.isNaN(x) || result == x) {
            return result;
        }
        // The poles of the logarithms are errors of domain. Any other infinity is left to Python.
        throw Double.isNaN(result) || x == 0 || x == -1 ? Raised.VALUE_ERROR : Unusual.RECORD;
    }

    /** For a program that has no {@link Libm}. It is exact for powers of two. */
    public static double log2(double x) {
        int exponent = Math.getExponent(x * Math.sqrt(2));
        double log = Math.log(Math.scalb(x, -exponent));
        return Math.fma(log, LOG2_E, exponent + log * LOG2_E_REST);
    }

    public static double fmod(double x, double y) {
        return Floats.finite(x % y);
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
        double correction = (Math.fma(-root, root, sum) + lost) / (2 * root);
        // Python's way is as precise, so the two can differ only where the length is all but half way between floats.
        Usual.require(root + correction * (1 + 0x1p-16) == root + correction * (1 - 0x1p-16));
        return root + correction;
    }
}
