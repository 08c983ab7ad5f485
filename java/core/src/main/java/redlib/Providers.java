package redlib;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Finds users' reductions through {@link ServiceLoader}. Only a listed class is ever made from a spec. */
final class Providers {
    /** Loaders that Python has named, each under a key that keeps it from being added twice. */
    static final Map<Object, ClassLoader> EXTRA_LOADERS = new ConcurrentHashMap<>();

    private Providers() {}

    static Aggregation<?, ?, ?> create(Spec spec, List<Object> arguments) {
        Collection<Class<?>> found = named(spec.name);
        if (found.isEmpty()) {
            throw new IllegalArgumentException("no reduction is named " + spec.name + ". One of your own must be on"
                    + " the class path and listed in META-INF/services/redlib.Reduction or redlib.Aggregation");
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException("several reductions are named " + spec.name + ": " + found);
        }
        String spelled = arguments.stream().map(Providers::spell).collect(Collectors.joining(", ", "(", ")"));
        return new Provided(construct(found.iterator().next(), spec, arguments), spec.name + spelled);
    }

    private static String spell(Object argument) {
        return argument instanceof Double ? Spec.spell((Double) argument) : Objects.toString(argument, "None");
    }

    /** Returns the listed classes that have this simple name. */
    static Collection<Class<?>> named(String name) {
        // Hadoop, Spark and JPype each put the user's jars in a loader of their own, which may not be ours.
        List<ClassLoader> loaders = new ArrayList<>();
        loaders.add(Thread.currentThread().getContextClassLoader());
        loaders.add(Fold.class.getClassLoader());
        loaders.addAll(EXTRA_LOADERS.values());
        Map<String, Class<?>> byFullName = new TreeMap<>();
        for (ClassLoader loader : loaders) {
            for (Class<?> service : new Class<?>[] {Reduction.class, Aggregation.class}) {
                ServiceLoader.load(service, loader).stream()
                        .filter(provider -> provider.type().getSimpleName().equals(name))
                        .forEach(provider -> byFullName.putIfAbsent(provider.type().getName(), provider.type()));
            }
        }
        return byFullName.values();
    }

    private static Fold<?, ?> construct(Class<?> type, Spec spec, List<Object> arguments) {
        spec.require(spec.named.isEmpty(), "no named arguments");
        Constructor<?>[] constructors = type.getConstructors();
        Arrays.sort(constructors, Comparator.comparing(Constructor::toString));
        // Reflection widens an int to whatever the parameter is, and narrows nothing.
        Object[] narrowed = arguments.stream()
                .map(argument -> argument instanceof Long ? Keys.identity(argument) : argument).toArray();
        for (Constructor<?> constructor : constructors) {
            try {
                return (Fold<?, ?>) constructor.newInstance(narrowed);
            } catch (InvocationTargetException failure) {
                String message = Surrogates.escape(spec.name + " failed: " + failure.getCause());
                throw new IllegalArgumentException(message, failure.getCause());
            } catch (IllegalArgumentException | ReflectiveOperationException otherParameters) {
                continue;
            }
        }
        throw new IllegalArgumentException(type.getName() + " has no public constructor for " + arguments);
    }
}
