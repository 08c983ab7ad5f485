package redlib.kernel;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import redlib.Aggregation;

/** A column for each part of a {@code Together}, which all get each value, or of an {@code Each}. */
final class PartsStore extends Store {
    private final List<Column> parts = new ArrayList<>();
    /** Null for an {@code Each}. */
    private final List<String> names;

    PartsStore(Column column, Collection<Aggregation<Object, Object, Object>> reductions, Collection<String> names) {
        super(column);
        for (Aggregation<Object, Object, Object> reduction : reductions) {
            parts.add(new Column(reduction, column.isRoot));
        }
        this.names = names == null ? null : new ArrayList<>(names);
    }

    @Override
    void grow(int capacity) {
        for (Column part : parts) {
            part.reserve(capacity);
        }
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).add(slots, names == null ? ((TupleVector) values).items[i] : values, from, to);
        }
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).merge(((PartsStore) other).parts.get(i), slots, count);
        }
    }

    @Override
    long weight(int capacity) {
        long weight = 0;
        for (Column part : parts) {
            weight += part.weight();
        }
        return weight;
    }

    @Override
    boolean load(int slot, Object saved) {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).load(slot, ((List<?>) saved).get(i));
        }
        return true;
    }

    @Override
    Object save(int slot) {
        List<Object> forms = new ArrayList<>(parts.size());
        for (Column part : parts) {
            forms.add(part.save(slot));
        }
        return forms;
    }

    @Override
    boolean finish(int slot, Pickle out) {
        if (names == null) {
            out.beginTuple();
            for (Column part : parts) {
                part.finish(slot, out);
            }
            out.endTuple();
        } else {
            out.beginDict(parts.size());
            for (int i = 0; i < parts.size(); i++) {
                out.shared(names.get(i));
                parts.get(i).finish(slot, out);
            }
            out.endDict();
        }
        return true;
    }
}
