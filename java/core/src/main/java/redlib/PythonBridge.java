package redlib;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.Set;

/** The Java end of Python's {@code redlib.jvm}. Java programs have no use for it. Values cross as {@link Cbor}. */
public final class PythonBridge {
    private PythonBridge() {}

    /** An aggregation written in Python. Its states are opaque. */
    public interface Callbacks {
        /** Returns a new state. */
        Object start();

        /** Adds a value to the state, in place. */
        void add(Object state, byte[] value);

        /** Merges the second state into the first, in place. */
        void merge(Object first, Object second);

        /** Returns the result, or null if there is none. */
        byte[] finish(Object state);

        /** Returns the saved form. */
        byte[] save(Object state);

        /** Returns the state for a saved form. */
        Object load(byte[] saved);
    }

    /** Returns a Java reduction that calls back into Python. It is a {@link Reduction} too if {@code binary}. */
    public static Aggregation<Object, Object, Object> wrap(
            Callbacks python, String spec, boolean commutative, boolean binary) {
        return binary ? new BinaryProxy(python, spec, commutative) : new Proxy(python, spec, commutative);
    }

    /** Makes {@link Reductions#parse} look for users' reductions in this loader too. */
    public static void search(ClassLoader loader) {
        Providers.search(loader, () -> loader);
    }

    /** Makes {@link Reductions#parse} look for users' reductions in these jars and folders too. */
    public static void search(String[] paths) throws MalformedURLException {
        URL[] urls = new URL[paths.length];
        for (int i = 0; i < paths.length; i++) {
            urls[i] = new File(paths[i]).toURI().toURL();
        }
        Providers.search(
                String.join(File.pathSeparator, paths), () -> new URLClassLoader(urls, Fold.class.getClassLoader()));
    }

    /** Returns the jars and folders that the users' reductions in a spec come from. */
    public static String[] locations(String spec) throws URISyntaxException {
        Set<String> paths = new LinkedHashSet<>();
        locate(Spec.parse(spec), paths);
        return paths.toArray(new String[0]);
    }

    private static void locate(Object argument, Set<String> paths) throws URISyntaxException {
        if (argument instanceof Spec) {
            Spec spec = (Spec) argument;
            for (Class<?> type : Providers.named(spec.name)) {
                CodeSource source = type.getProtectionDomain().getCodeSource();
                if (source != null && source.getLocation().getProtocol().equals("file")) {
                    paths.add(new File(source.getLocation().toURI()).getPath());
                }
            }
            for (Object inner : spec.positional) {
                locate(inner, paths);
            }
            for (Object inner : spec.named.values()) {
                locate(inner, paths);
            }
        }
    }

    /** Tells whether a result, taken as one value, stands for all the values behind it. */
    public static boolean isClosed(Aggregation<?, ?, ?> reduction) {
        return !reduction.has(Traits.LOSSY | Traits.OTHER_RESULT);
    }

    /** Adds an encoded value. */
    public static void add(Accumulator<Object, Object> accumulator, byte[] value) {
        accumulator.add(Cbor.decode(value));
    }

    /** Throws what adding the encoded value to a built-in would. */
    public static void check(Accumulator<Object, Object> accumulator, byte[] value) {
        accumulator.reduction().check(accumulator.state(), Cbor.decode(value));
    }

    /** Returns the encoded result. */
    public static byte[] result(Accumulator<Object, Object> accumulator) {
        return Cbor.encode(accumulator.result());
    }

    /** Returns the encoded result as a part of a larger one. */
    public static byte[] nestedResult(Accumulator<Object, Object> accumulator) {
        return Cbor.encode(accumulator.reduction().finishNested(accumulator.state()));
    }

    /** Returns the encoded saved form. */
    public static byte[] save(Accumulator<Object, Object> accumulator) {
        return Cbor.encode(accumulator.reduction().save(accumulator.state()));
    }

    /** Returns an accumulator for an encoded saved form. */
    public static Accumulator<Object, Object> load(Aggregation<Object, Object, Object> reduction, byte[] saved) {
        return Accumulator.of(reduction, reduction.load(Cbor.decode(saved)));
    }

    /** A reduction written in Python. */
    public static class Proxy extends Aggregation<Object, Object, Object> {
        private final Callbacks python;
        private final String spec;
        private final boolean commutative;

        Proxy(Callbacks python, String spec, boolean commutative) {
            this.python = python;
            this.spec = spec;
            this.commutative = commutative;
        }

        @Override
        public Object start() {
            return python.start();
        }

        @Override
        public Object add(Object state, Object value) {
            python.add(state, encoded(value));
            return state;
        }

        private byte[] encoded(Object value) {
            try {
                return Cbor.encode(value);
            } catch (IllegalArgumentException notPlain) {
                throw new WrongValueException(this, "values that cross to Python", value);
            }
        }

        @Override
        public Object merge(Object first, Object second) {
            python.merge(first, second);
            return first;
        }

        @Override
        public Object finish(Object state) {
            byte[] result = python.finish(state);
            if (result == null) {
                throw new EmptyException(this);
            }
            return Cbor.decode(result);
        }

        @Override
        public Object save(Object state) {
            return Cbor.decode(python.save(state));
        }

        @Override
        public Object load(Object saved) {
            return python.load(Cbor.encode(saved));
        }

        @Override
        public boolean commutative() {
            return commutative;
        }

        @Override
        public String toString() {
            return spec;
        }
    }

    /** A reduction written in Python whose results are values. */
    public static final class BinaryProxy extends Proxy implements Reduction<Object> {
        BinaryProxy(Callbacks python, String spec, boolean commutative) {
            super(python, spec, commutative);
        }

        @Override
        public Object reduce(Object first, Object second) {
            return finish(add(add(start(), first), second));
        }

        @Override
        int traits() {
            return super.traits() & Traits.UNMARKED;
        }
    }
}
