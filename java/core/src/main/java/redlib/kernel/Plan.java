package redlib.kernel;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import redlib.Aggregation;
import redlib.Bytes;
import redlib.Cbor;
import redlib.Reductions;
import redlib.runtime.Memory;

/** A compiled job: a reduction, a mapper's class, and the constants that the mapper captured for this run. */
public final class Plan {
    private static final int MOST_LOADERS = 64;

    /** By jar, least recently used first. A job that runs again finds its class, and the JIT's work on it. */
    private static final Map<ByteBuffer, ClassLoader> LOADERS = new LinkedHashMap<>(16, 0.75f, true);

    private final Aggregation<Object, Object, Object> reduction;
    private final Class<? extends Mapper> mapperClass;
    private final byte[] constants;

    public Plan(String spec, Class<? extends Mapper> mapperClass, byte[] constants) {
        this.reduction = Reductions.parseWide(spec);
        this.mapperClass = mapperClass;
        this.constants = constants.clone();
    }

    /** Opens the CBOR array of a spec, a class name, a jar and constants. The jar's code is run, so trust it. */
    public static Plan open(byte[] data) {
        List<?> parts = (List<?>) Cbor.decode(data);
        try {
            Class<?> type = loader(((Bytes) parts.get(2)).toArray()).loadClass((String) parts.get(1));
            return new Plan((String) parts.get(0), type.asSubclass(Mapper.class), ((Bytes) parts.get(3)).toArray());
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException("the plan's jar lacks its mapper", e);
        }
    }

    public Aggregation<Object, Object, Object> reduction() {
        return reduction;
    }

    Mapper newMapper(Memory memory) {
        try {
            return mapperClass.getConstructor(Memory.class, byte[].class).newInstance(memory, constants);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException("the mapper could not load what it captured: " + e.getCause(), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static synchronized ClassLoader loader(byte[] jar) {
        ClassLoader loader = LOADERS.get(ByteBuffer.wrap(jar));
        if (loader == null) {
            loader = new JarLoader(jar);
            LOADERS.put(ByteBuffer.wrap(jar), loader);
            if (LOADERS.size() > MOST_LOADERS) {
                LOADERS.remove(LOADERS.keySet().iterator().next());
            }
        }
        return loader;
    }

    private static final class JarLoader extends ClassLoader {
        private final Map<String, byte[]> files = new HashMap<>();

        JarLoader(byte[] jar) {
            super(Plan.class.getClassLoader());
            try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(jar))) {
                for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                    files.put(entry.getName(), in.readAllBytes());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Looks in the jar first, so that a class of the same name on the class path cannot stand in. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] code = files.get(name.replace('.', '/') + ".class");
            if (code == null) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, code, 0, code.length);
        }
    }
}
