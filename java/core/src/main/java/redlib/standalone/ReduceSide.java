package redlib.standalone;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import redlib.Aggregation;
import redlib.Cbor;
import redlib.MapUnion;
import redlib.Tuple;
import redlib.cluster.Marshal;
import redlib.kernel.Input;
import redlib.kernel.Kernel;

/** A reduce task. It merges the states that {@link MapSide} wrote for a key, and writes the key's rows. */
public final class ReduceSide {
    private static final int BATCH_ENTRIES = 1 << 12;

    private final Program program;
    private final Rows.Sink rows;
    private final Consumer<String> flags;
    private final boolean keyed;
    private final Aggregation<Object, Object, Object> byKey;
    private final Kernel kernel;
    private final List<Tuple> pending = new ArrayList<>();
    private long pendingEntries;

    /** A task that gives {@code flags} the name of each flag that was set. */
    @SuppressWarnings("unchecked")
    public ReduceSide(Program program, Map<?, ?> globals, Rows.Sink rows, Consumer<String> flags) {
        this.program = program;
        this.rows = rows;
        this.flags = flags;
        Object whole = program.map.plan(globals).reduction();
        keyed = whole instanceof MapUnion;
        byKey = (Aggregation<Object, Object, Object>) (keyed ? ((MapUnion<?, ?, ?>) whole).inner() : whole);
        kernel = program.reduce == null ? null : new Kernel(program.reduce.plan(globals));
    }

    /** Takes all the values of one key of the shuffle. */
    public void add(Iterator<byte[]> values) throws IOException {
        List<?> first = (List<?>) Cbor.decode(values.next());
        Object key = first.get(0);
        Object state = byKey.load(first.get(1));
        while (values.hasNext()) {
            state = byKey.merge(state, byKey.load(((List<?>) Cbor.decode(values.next())).get(1)));
        }
        if (!program.flags().isEmpty() && key instanceof Tuple && ((Tuple) key).get(0) == null) {
            raise((Long) ((Tuple) key).get(1));
        } else if (kernel == null) {
            program.rows.write(keyed ? Rows.cell(key) + "\t" : "", keyed ? 1 : 0, byKey.finish(state), rows);
        } else {
            List<Tuple> entries = entries(byKey.finish(state));
            pending.add(Tuple.of((long) pending.size(), key, entries));
            pendingEntries += entries.size();
            if (pendingEntries >= BATCH_ENTRIES) {
                finish();
            }
        }
    }

    /** Call after the last key. */
    public void finish() throws IOException {
        if (pending.isEmpty()) {
            return;
        }
        byte[] records = new Marshal().value(pending).toByteArray();
        kernel.read(List.of("values", program.reduce.layout), Input.of(ByteBuffer.wrap(records)), 0, records.length,
            (index, record) -> {
                throw new RecordException("the key '" + Rows.cell(pending.get((int) index).get(1)) + "'");
            });
        for (Object yielded : (List<?>) kernel.takeTable().save()) {
            Tuple row = (Tuple) yielded;
            if ((Long) row.get(1) < 0) {
                raise(-1 - (Long) row.get(1));
            } else {
                program.rows.write(Rows.cell(row.get(2)) + "\t", 1, row.get(3), rows);
            }
        }
        pending.clear();
        pendingEntries = 0;
    }

    private void raise(long flag) {
        flags.accept(program.flags().get((int) flag));
    }

    /** In order: (position, serial, value) from a map of places, or (slot, integer, real) from a map of totals. */
    private static List<Tuple> entries(Object result) {
        List<Tuple> entries = new ArrayList<>();
        ((Map<?, ?>) result).forEach((key, value) -> {
            if (key instanceof Tuple) {
                entries.add(Tuple.of(((Tuple) key).get(0), ((Tuple) key).get(1), value));
            } else {
                entries.add(value instanceof Double ? Tuple.of(key, 0L, value) : Tuple.of(key, value, 0.0));
            }
        });
        entries.sort(Comparator.comparing((Tuple entry) -> (Long) entry.get(0))
            .thenComparing(entry -> (Long) entry.get(1)));
        return entries;
    }
}
