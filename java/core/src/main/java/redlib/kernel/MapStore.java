package redlib.kernel;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import redlib.Aggregation;
import redlib.Tuple;
import redlib.runtime.Memory;

/** The maps of a {@code MapUnion}, for all slots at once: a slot and a key make a slot of an inner column. */
final class MapStore extends Store {
    private final MapEntries entries;
    private final Column inner;
    private int[] innerSlots = new int[0];

    private Pickle pickle;
    /** For each key, its place in that pickle's memo once it has been written, or 0. */
    private int[] memos;

    private KeyVector loadedKey;
    private Memory loadedText;

    MapStore(Column column, Aggregation<?, ?, ?> innerReduction) {
        super(column);
        entries = new MapEntries(column.isRoot);
        inner = new Column(innerReduction, false);
    }

    @Override
    void grow(int capacity) {
        // A map's entries take room, and its slot none.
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
        entries.find(slots, batch, from, to, innerSlots);
        inner.reserve(entries.size());
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        int[] moved = entries.findAll(((MapStore) other).entries, slots);
        inner.reserve(entries.size());
        inner.merge(((MapStore) other).inner, moved, moved.length);
    }

    @Override
    long weight(int capacity) {
        return entries.weight() + inner.weight();
    }

    @Override
    boolean load(int slot, Object saved) {
        if (loadedKey == null) {
            loadedText = new Memory();
            loadedKey = KeyVector.ofAny(loadedText);
        }
        int[] parent = {slot};
        Object known = entries.keys().size() > 1 ? entries.keys().value(1) : null;
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) saved).entrySet()) {
            loadedKey.clear();
            loadedText.release(0);
            if (isDistinctOrSame(entry.getKey(), known) && loadedKey.setValue(0, entry.getKey())) {
                find(parent, loadedKey, 0, 1);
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
        forEachEntry(slot, form::put);
        return form;
    }

    /** Gives each key of a slot's map, with the saved form of its state. */
    <E extends Exception> void forEachEntry(int slot, Table.EntrySink<E> sink) throws E {
        for (int i = entries.start(slot), end = entries.start(slot + 1); i < end; i++) {
            int entry = entries.inOrder(i);
            sink.accept(entries.keys().value(entries.keyOf(entry)), inner.save(entry));
        }
    }

    @Override
    boolean finish(int slot, Pickle out) {
        out.beginDict();
        for (int i = entries.start(slot), end = entries.start(slot + 1); i < end; i++) {
            int entry = entries.inOrder(i);
            writeKey(entries.keyOf(entry), out);
            inner.finish(entry, out);
        }
        out.endDict();
        return true;
    }

    /** Python makes and hashes a key once, however many inner maps hold it. */
    private void writeKey(int key, Pickle out) {
        if (column.isRoot) {
            entries.keys().write(key, out);
            return;
        }
        if (out != pickle) {
            pickle = out;
            memos = new int[entries.keys().size()];
        }
        if (memos[key] == 0) {
            entries.keys().write(key, out);
            memos[key] = out.remember();
        } else {
            out.recall(memos[key]);
        }
    }
}
