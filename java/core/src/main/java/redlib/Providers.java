package redlib;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds users' reductions through {@link ServiceLoader}. Only a listed class is ever made from a spec. */
final class Providers {
    private Providers() {}

    static Aggregation<?, ?, ?> create(Spec spec, List<Object> arguments) {
        Fold<?, ?> fold = construct(find(spec.name), spec, arguments);
        if (fold instanceof Aggregation) {
            return fold.aggregation();
        }
        String spelled = arguments.stream().map(Providers::spell).collect(Collectors.joining(", ", "(", ")"));
        return new Combine<>((Reduction<?>) fold, fold.commutative(), spec.name + spelled);
    }

    private static String spell(Object argument) {
        return argument instanceof Double ? Spec.spell((Double) argument) : Objects.toString(argument, "None");
    }

    private static Class<?> find(String name) {
        // Hadoop, Spark and JPype each put the user's jars in a loader of their own, which may not be ours.
        Set<Class<?>> found = Stream.of(Thread.currentThread().getContextClassLoader(), Fold.class.getClassLoader())
                .flatMap(loader -> Stream.concat(
                        ServiceLoader.load(Reduction.class, loader).stream(),
                        ServiceLoader.load(Aggregation.class, loader).stream()))
                .<Class<?>>map(ServiceLoader.Provider::type)
                .filter(type -> type.getSimpleName().equals(name))
                .collect(Collectors.toSet());
        if (found.isEmpty()) {
            throw new IllegalArgumentException("no reduction is named " + name + ". One of your own must be on the"
                    + " class path and listed in META-INF/services/redlib.Reduction or redlib.Aggregation");
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException("several reductions are named " + name + ": " + found);
        }
        return found.iterator().next();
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
                throw new IllegalArgumentException(spec.name + " failed: " + failure.getCause(), failure.getCause());
            } catch (IllegalArgumentException | ReflectiveOperationException otherParameters) {
                continue;
            }
        }
        throw new IllegalArgumentException(type.getName() + " has no public constructor for " + arguments);
    }
}
