package redlib.runtime;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * The C library of the Python in this process, whose last bit is not always that of Java's {@link Math}.
 * {@code redlib.jvm.libm} binds each native method to the C function of its name.
 */
public final class Libm {
    /** Sums of rough squares stay this close to Python's, for up to 2^31 terms. */
    private static final double ROUGHNESS = 0x1p-20;
    /** Above the root of any square that underflows. */
    private static final double TINY = 1e-150;

    private static boolean bound;

    private Libm() {
    }

    /** The names of the native methods. */
    public static List<String> functions() {
        List<String> names = new ArrayList<>();
        for (Method method : Libm.class.getMethods()) {
            if (Modifier.isNative(method.getModifiers()) && Modifier.isStatic(method.getModifiers())) {
                names.add(method.getName());
            }
        }
        return names;
    }

    /** Called before any mapper's thread starts. */
    public static void markBound() {
        bound = true;
    }

    /** Passes on an argument for a native method, or hands the record back if there is no library to call. */
    public static double ifBound(double argument) {
        Usual.require(bound);
        return argument;
    }

    /**
     * Python's {@code x ** 2}, which is {@code pow(x, 2)} and now and then not {@code x * x}. It is, if the exact
     * square would round the same way were it {@code doubt} times as far from that product.
     */
    public static double square(double x, double doubt) {
        double product = x * x;
        boolean moderate = product < 0x1p100 && (product > 0x1p-100 || x == 0);
        return moderate && product + doubt * Math.fma(x, x, -product) == product ? product : power(x, 2);
    }

    /** Python has its own rules for each result that is not finite. */
    public static double power(double base, double exponent) {
        return Floats.finite(pow(ifBound(base), exponent));
    }

    /** The difference of two values whose last bits may not be Python's, if those cannot change its sign. */
    public static double gap(double left, double right) {
        double gap = left - right;
        Usual.require(Math.abs(gap) >= ROUGHNESS * Math.abs(left) + TINY);
        return gap;
    }

    public static native double exp(double x);

    public static native double expm1(double x);

    public static native double log(double x);

    public static native double log2(double x);

    public static native double log10(double x);

    public static native double log1p(double x);

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double tan(double x);

    public static native double asin(double x);

    public static native double acos(double x);

    public static native double atan(double x);

    public static native double sinh(double x);

    public static native double cosh(double x);

    public static native double tanh(double x);

    public static native double atan2(double y, double x);

    public static native double pow(double base, double exponent);
}
