package redlib.kernel;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import redlib.Aggregation;

/** The maps of a {@code MapUnion}, for all slots at once: each entry is a slot of an inner column. */
final class MapStore extends KeyedStore {
    private final Column inner;

    MapStore(Column column, Aggregation<?, ?, ?> innerReduction) {
        super(column);
        inner = new Column(innerReduction, false);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        int[] innerSlots = find(slots, ((PairVector) values).keys, from, to);
        inner.reserve(entries.size());
        inner.add(innerSlots, ((PairVector) values).values, from, to);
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
        for (Map.Entry<?, ?> loaded : ((Map<?, ?>) saved).entrySet()) {
            int entry = findLoaded(slot, loaded.getKey());
            if (entry != 0) {
                inner.reserve(entries.size());
                inner.load(entry, loaded.getValue());
            } else {
                Object alone = Collections.singletonMap(loaded.getKey(), loaded.getValue());
                column.boxed().merge(slot, column.reduction.load(alone));
            }
        }
        return true;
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
            sink.accept(keyOf(entry), inner.save(entry));
        }
    }

    @Override
    boolean finish(int slot, Pickle out) {
        out.beginDict(entries.start(slot + 1) - entries.start(slot));
        for (int i = entries.start(slot), end = entries.start(slot + 1); i < end; i++) {
            int entry = entries.inOrder(i);
            writeKey(entry, out);
            inner.finish(entry, out);
            out.endEntry(i);
        }
        out.endDict();
        return true;
    }
}
