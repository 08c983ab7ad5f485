package redlib;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds users' reductions through {@link ServiceLoader}. Only a listed class is ever made from a spec. */
final class Providers {
    /** Loaders that Python has named, each under a key that keeps it from being added twice. */
    private static final Map<Object, ClassLoader> LOADERS_BY_KEY = new HashMap<>();
    /** The same, with the one that was named last first. */
    private static volatile List<ClassLoader> extraLoaders = List.of();

    private Providers() {}

    /** Looks in a loader from now on, before those that were named earlier. */
    static synchronized void search(Object key, Supplier<ClassLoader> maker) {
        ClassLoader loader = LOADERS_BY_KEY.get(key);
        if (loader == null) {
            loader = maker.get();
            listed(loader).forEach(type -> refuseAnotherVersion(type, key));
            LOADERS_BY_KEY.put(key, loader);
        }
        List<ClassLoader> order = new ArrayList<>(extraLoaders);
        order.remove(loader);
        order.add(0, loader);
        extraLoaders = order;
    }

    /** A spec names a class and not its jar, so one name cannot stand for two versions. */
    private static void refuseAnotherVersion(Class<?> type, Object key) {
        String file = type.getName().replace('.', '/') + ".class";
        for (ClassLoader earlier : extraLoaders) {
            byte[] known = bytecode(earlier, file);
            if (known != null && !Arrays.equals(known, bytecode(type.getClassLoader(), file))) {
                throw new IllegalArgumentException(key + " has another version of " + type.getName()
                        + " than the one that this process has loaded; rename the class, or start a new process");
            }
        }
    }

    private static byte[] bytecode(ClassLoader loader, String file) {
        try (InputStream in = loader.getResourceAsStream(file)) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<Class<?>> listed(ClassLoader loader) {
        return Stream.<Class<?>>of(Reduction.class, Aggregation.class)
                .flatMap(service -> ServiceLoader.load(service, loader).stream())
                .map(ServiceLoader.Provider::type);
    }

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
        loaders.addAll(extraLoaders);
        Map<String, Class<?>> byFullName = new TreeMap<>();
        for (ClassLoader loader : loaders) {
            listed(loader).filter(type -> type.getSimpleName().equals(name))
                    .forEach(type -> byFullName.putIfAbsent(type.getName(), type));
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
