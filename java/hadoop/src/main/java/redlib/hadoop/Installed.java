package redlib.hadoop;

import java.io.IOException;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import redlib.Aggregation;
import redlib.Fold;
import redlib.MapUnion;

/** A job's reduction, as its tasks find it in the configuration. */
final class Installed {
    private static final String RECIPE = "redlib.installed.reduction";
    private static final String VALUE_CLASS = "redlib.installed.value.class";
    private static final String TAKES_WRITABLES = "redlib.installed.takes.writables";

    final Aggregation<?, ?, ?> whole;
    /** Whether Hadoop's key stands for an outer {@code MapUnion}. If not, all values have one key. */
    final boolean keyed;
    /** The reduction for the values of one key. */
    final Aggregation<Object, Object, Object> byKey;
    /** What the user's mapper writes. */
    final Class<?> valueClass;
    final JavaValues codec;

    private final Configuration conf;
    private boolean takesWritables;

    @SuppressWarnings("unchecked")
    Installed(Fold<?, ?> reduction, Class<?> valueClass, Configuration conf) {
        if (!reduction.commutative()) {
            throw new IllegalArgumentException(reduction.aggregation() + " depends on the order of its values, which"
                + " Hadoop does not keep. If a reduction of your own does not, have its commutative() return true.");
        }
        whole = reduction.aggregation();
        keyed = whole instanceof MapUnion;
        byKey = (Aggregation<Object, Object, Object>) (keyed ? ((MapUnion<?, ?, ?>) whole).inner() : whole);
        this.valueClass = valueClass;
        this.conf = conf;
        codec = new JavaValues(conf);
    }

    static Installed load(Configuration conf) throws IOException {
        Object recipe = new JavaValues(conf).decode(Base64.getDecoder().decode(conf.get(RECIPE)));
        Installed installed = new Installed(Recipe.follow(recipe, conf), conf.getClass(VALUE_CLASS, null), conf);
        installed.takesWritables = conf.getBoolean(TAKES_WRITABLES, false);
        return installed;
    }

    void store(Configuration target, boolean writables) throws IOException {
        target.set(RECIPE, Base64.getEncoder().encodeToString(codec.encode(Recipe.of(whole))));
        target.set(VALUE_CLASS, valueClass.getName());
        target.setBoolean(TAKES_WRITABLES, writables);
    }

    /** The value that the reduction takes for one that a mapper wrote, and may be about to fill again. */
    Object value(Object written) {
        return takesWritables ? WritableUtils.clone((Writable) written, conf) : Writables.toPlain(written, conf);
    }

    byte[] save(Object state) throws IOException {
        return codec.encode(byKey.save(state));
    }

    Object load(byte[] saved) throws IOException {
        return byKey.load(codec.decode(saved));
    }

    /** Says which key a reduction failed under, which only Hadoop knows. */
    static IOException failure(Object key, RuntimeException cause) {
        return new IOException("under the key " + key + ": " + cause, cause);
    }
}
