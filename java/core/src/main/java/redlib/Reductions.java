package redlib;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes reductions from specs such as {@code MapUnion(SetUnion())}, which is what their {@code toString} gives in Java
 * and their {@code repr} in Python.
 *
 * <p>A name that is not in the catalogue is the simple name of a class listed in
 * {@code META-INF/services/redlib.Reduction} or {@code META-INF/services/redlib.Aggregation}.
 */
public final class Reductions {
    private Reductions() {}

    /**
     * Returns the reduction with Java's types: {@code IntegerSum()} gives an {@link IntegerSum}.
     *
     * @throws IllegalArgumentException if the spec is malformed or names no reduction
     */
    public static Aggregation<Object, Object, Object> parse(String spec) {
        return build(Spec.parse(spec), false);
    }

    /**
     * Returns the reduction with Python's numbers, as jobs started from Python use it. Every integer result is a Long
     * or, past that, a BigInteger, and every float is a Double. Its saved state is the same as {@link #parse}'s.
     */
    public static Aggregation<Object, Object, Object> parseWide(String spec) {
        return build(Spec.parse(spec), true);
    }

    /** Tells whether a spec, however it is spelled, is the reduction's. */
    static boolean means(String spec, Aggregation<?, ?, ?> reduction) {
        String own = reduction.toString();
        try {
            return spec.equals(own) || parse(spec).toString().equals(own);
        } catch (IllegalArgumentException unknown) {
            return false;
        }
    }

    private static Aggregation<Object, Object, Object> build(Spec spec, boolean wide) {
        Aggregation<?, ?, ?> reduction = withArguments(spec, wide);
        if (reduction == null) {
            reduction = withoutArguments(spec);
        }
        if (reduction == null) {
            List<Object> arguments = new ArrayList<>();
            for (Object argument : spec.positional) {
                arguments.add(argument instanceof Spec ? build((Spec) argument, wide) : argument);
            }
            reduction = Providers.create(spec, arguments);
        }
        return (wide && reduction instanceof Numeric ? ((Numeric<?>) reduction).widen() : reduction).untyped();
    }

    private static Aggregation<?, ?, ?> withArguments(Spec spec, boolean wide) {
        switch (spec.name) {
            case "MapUnion":
                return new MapUnion<>(nested(spec, spec.bind("inner")[0], wide));
            case "MapIntersection":
                return new MapIntersection<>(nested(spec, spec.bind("inner")[0], wide));
            case "SkipNone":
                return new SkipNone<>(nested(spec, spec.bind("inner")[0], wide));
            case "Together":
                return together(spec, wide);
            case "Each":
                return each(spec, wide);
            case "Variance":
                return new Variance(ddof(spec));
            case "StandardDeviation":
                return new StandardDeviation(ddof(spec));
            case "Largest":
            case "Smallest":
                return ranking(spec);
            case "Quantiles":
                return quantiles(spec);
            default:
                return null;
        }
    }

    /** Finds the class by its name, so that a fresh JVM loads one of the catalogue and not all. */
    private static Aggregation<?, ?, ?> withoutArguments(Spec spec) {
        try {
            Class<?> type = Class.forName("redlib." + spec.name, false, Reductions.class.getClassLoader());
            if (!BuiltIn.class.isAssignableFrom(type) || !Modifier.isFinal(type.getModifiers())) {
                return null;
            }
            spec.bind();
            return (Aggregation<?, ?, ?>) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException | NoClassDefFoundError notBuiltIn) {
            // The error comes from file systems that ignore case, for a name such as "sum".
            return null;
        }
    }

    private static Aggregation<Object, Object, Object> nested(Spec spec, Object argument, boolean wide) {
        spec.require(argument instanceof Spec, "a reduction as its argument");
        return build((Spec) argument, wide);
    }

    private static Together<Object> together(Spec spec, boolean wide) {
        spec.require(spec.positional.isEmpty(), "a name for each part");
        Map<String, Fold<Object, Object>> parts = new LinkedHashMap<>();
        for (Map.Entry<String, Object> part : spec.named.entrySet()) {
            parts.put(part.getKey(), nested(spec, part.getValue(), wide));
        }
        return new Together<>(parts);
    }

    private static Each each(Spec spec, boolean wide) {
        spec.require(spec.named.isEmpty(), "no named arguments");
        Fold<?, ?>[] parts = new Fold<?, ?>[spec.positional.size()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = nested(spec, spec.positional.get(i), wide);
        }
        return new Each(parts);
    }

    private static int ddof(Spec spec) {
        Object ddof = spec.bind("ddof")[0];
        return spec.positional.isEmpty() && spec.named.isEmpty() ? 0 : integer(spec, ddof, "ddof");
    }

    private static Ranking<Object> ranking(Spec spec) {
        Object[] arguments = spec.bind("k", "by");
        int k = integer(spec, arguments[0], "k");
        boolean largest = spec.name.equals("Largest");
        if (arguments[1] == null) {
            return largest ? new Largest<>(k) : new Smallest<>(k);
        }
        int by = integer(spec, arguments[1], "by");
        return largest ? new Largest<>(k, by) : new Smallest<>(k, by);
    }

    private static Quantiles quantiles(Spec spec) {
        spec.require(spec.named.size() == (spec.named.containsKey("error") ? 1 : 0), "no named argument but error");
        double[] quantiles = new double[spec.positional.size()];
        for (int i = 0; i < quantiles.length; i++) {
            quantiles[i] = real(spec, spec.positional.get(i));
        }
        Object error = spec.named.getOrDefault("error", Quantiles.DEFAULT_ERROR);
        return new Quantiles(quantiles).withError(real(spec, error));
    }

    private static int integer(Spec spec, Object argument, String name) {
        spec.require(argument instanceof Long && (Long) argument == ((Long) argument).intValue(),
                "a 32-bit integer for " + name);
        return ((Long) argument).intValue();
    }

    private static double real(Spec spec, Object argument) {
        spec.require(argument instanceof Number, "numbers as its arguments");
        return ((Number) argument).doubleValue();
    }
}
