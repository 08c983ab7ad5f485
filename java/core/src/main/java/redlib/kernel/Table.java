package redlib.kernel;

import java.util.Map;
import redlib.Aggregation;

/** A reduction's state, held in columns. It is an accumulator that takes its values a batch at a time. */
public final class Table {
    /** Takes a key of the outermost map and the saved form of its state. */
    @FunctionalInterface
    public interface EntrySink<E extends Exception> {
        void accept(Object key, Object saved) throws E;
    }

    private final Column root;

    Table(Aggregation<Object, Object, Object> reduction) {
        root = new Column(reduction, true);
    }

    Table emptyCopy() {
        return new Table(root.reduction);
    }

    void add(Vector values, int from, int to) {
        if (from < to) {
            try {
                root.add(Column.ROOT, values, from, to);
            } catch (RuntimeException e) {
                throw new FoldException(e);
            }
        }
    }

    /** Takes in a table that is of no further use. */
    public void merge(Table other) {
        root.merge(other.root, Column.ROOT, 1);
    }

    /** Takes in the saved form of a state. Nothing may be added after this, since it sorts keys by those here. */
    public void load(Object saved) {
        root.load(0, saved);
    }

    /** The saved form of the whole state. */
    public Object save() {
        return root.save(0);
    }

    /** Gives each entry of a {@code MapUnion}'s saved form, without building that. */
    public <E extends Exception> void forEachEntry(EntrySink<E> sink) throws E {
        Store only = root.onlyStore(0);
        if (only instanceof MapStore) {
            ((MapStore) only).forEachEntry(0, sink);
        } else {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) save()).entrySet()) {
                sink.accept(entry.getKey(), entry.getValue());
            }
        }
    }

    /** A rough count of the bytes held, for a task to flush by. */
    public long weight() {
        return root.weight();
    }

    /** The result as a Python pickle, in pieces. */
    public byte[][] pickledResult() {
        Pickle out = new Pickle();
        root.finish(0, out);
        return out.close();
    }
}
