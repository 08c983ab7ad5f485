package redlib.cluster;

import java.util.List;
import redlib.Cbor;

/** A value in the shuffle: part of one key's state, as a saved form or, if Java cannot hold it, as a pickle. */
final class Part {
    final Object key;
    final boolean pickled;
    final Object form;

    Part(Object key, boolean pickled, Object form) {
        this.key = key;
        this.pickled = pickled;
        this.form = form;
    }

    /** The shuffle's key would give 1 back for True or 1.0, so a key that may be spelled otherwise comes along. */
    static byte[] encode(Cbor.Writer writer, Object key, boolean pickled, Object form) {
        boolean canonical = key instanceof String || key instanceof Long;
        writer.reset().array(canonical ? 2 : 3).value(pickled).value(form);
        return (canonical ? writer : writer.value(key)).toBytes();
    }

    static Part decode(Object groupKey, byte[] value) {
        List<?> items = (List<?>) Cbor.decode(value);
        return new Part(items.size() > 2 ? items.get(2) : groupKey, (Boolean) items.get(0), items.get(1));
    }
}
