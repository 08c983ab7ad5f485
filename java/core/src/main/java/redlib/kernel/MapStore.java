package redlib.kernel;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import redlib.Aggregation;
import redlib.Tuple;

/** The maps of a {@code MapUnion}, for all slots at once: a slot and a key make a slot of an inner column. */
final class MapStore extends Store {
    private static final int BATCH = 1024;

    final KeyTable keys = new KeyTable();
    final Column inner;

    private final KeyVector copies = new KeyVector();
    private int[] innerSlots = new int[BATCH];
    private int capacity;
    private MapEntries entries;

    MapStore(Column column, Aggregation<?, ?, ?> innerReduction) {
        super(column);
        inner = new Column(innerReduction);
    }

    @Override
    void grow(int slots) {
        capacity = slots;
        entries = null;
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        find(slots, ((PairVector) values).keys, from, to);
        inner.add(innerSlots, ((PairVector) values).values, from, to);
    }

    private void find(int[] slots, KeyVector batch, int from, int to) {
        if (innerSlots.length < to) {
            innerSlots = new int[Math.max(to, 2 * innerSlots.length)];
        }
        keys.find(slots, batch, from, to, innerSlots);
        inner.reserve(keys.size());
        entries = null;
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        KeyTable theirs = ((MapStore) other).keys;
        int[] moved = keys.findAll(theirs, slots);
        inner.reserve(keys.size());
        inner.merge(((MapStore) other).inner, moved, theirs.size());
        entries = null;
    }

    @Override
    long weight(int slots) {
        return keys.weight() + inner.weight();
    }

    @Override
    boolean load(int slot, Object saved) {
        int[] parent = {slot};
        Object known = keys.size() > 1 ? keys.value(1) : null;
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) saved).entrySet()) {
            copies.clear();
            if (isDistinctOrSame(entry.getKey(), known) && copies.setValue(0, entry.getKey())) {
                find(parent, copies, 0, 1);
                inner.load(innerSlots[0], entry.getValue());
            } else {
                Object alone = Collections.singletonMap(entry.getKey(), entry.getValue());
                column.boxed().merge(slot, column.reduction.load(alone));
            }
        }
        return true;
    }

    /**
     * Whether the table can tell this key from its own as Python would. It takes 1, 1.0 and True for three keys, so a
     * number must have the type that the mapper's keys have in that place.
     */
    private static boolean isDistinctOrSame(Object key, Object known) {
        if (key instanceof Tuple && known instanceof Tuple && ((Tuple) key).size() == ((Tuple) known).size()) {
            for (int i = 0; i < ((Tuple) key).size(); i++) {
                if (!isDistinctOrSame(((Tuple) key).get(i), ((Tuple) known).get(i))) {
                    return false;
                }
            }
            return true;
        }
        return key == null || key instanceof String || known != null && key.getClass() == known.getClass()
            && !(key instanceof Tuple);
    }

    @Override
    Object save(int slot) {
        Map<Object, Object> form = new LinkedHashMap<>();
        for (int i = entries().start(slot); i < entries.start(slot + 1); i++) {
            form.put(keys.value(entries.slot(i)), inner.save(entries.slot(i)));
        }
        return form;
    }

    @Override
    boolean finish(int slot, Pickle out) {
        out.beginDict();
        for (int i = entries().start(slot); i < entries.start(slot + 1); i++) {
            entries.writeKey(entries.slot(i), out);
            inner.finish(entries.slot(i), out);
        }
        out.endDict();
        return true;
    }

    private MapEntries entries() {
        if (entries == null) {
            entries = new MapEntries(keys, capacity);
        }
        return entries;
    }
}
