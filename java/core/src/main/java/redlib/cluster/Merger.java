package redlib.cluster;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import redlib.Aggregation;
import redlib.Cbor;
import redlib.MapUnion;
import redlib.Reductions;
import redlib.kernel.Results;

/**
 * Merges the groups of a {@link Shuffle}, and writes blocks of three kinds.
 *
 * <ul>
 *   <li>{@code note}: what a map task has to tell the caller.
 *   <li>{@code results}: whole keys, both as a finished pickle and as a saved form, which the caller needs only if it
 *       holds more values for one of them.
 *   <li>{@code parts}: keys that Python must finish, each as its parts in order. A key is never in two blocks.
 * </ul>
 */
public final class Merger {
    /** Takes the blocks. */
    @FunctionalInterface
    public interface Sink {
        void accept(String kind, byte[] block) throws IOException;
    }

    private static final int BLOCK_BYTES = 1 << 19;

    private final Cbor.Writer writer = new Cbor.Writer();
    private final Aggregation<Object, Object, Object> reduction;
    private final Aggregation<Object, Object, Object> byKey;
    private final boolean keyed;
    private final List<Object> parts = new ArrayList<>();
    private Map<Object, Object> states;
    private long heldBytes;

    /** The spec is null for a reduction written in Python. A keyed one is a {@code MapUnion}. */
    @SuppressWarnings("unchecked")
    public Merger(String spec, boolean keyed) {
        this.keyed = keyed;
        reduction = spec == null ? null : Reductions.parseWide(spec);
        Object whole = reduction;
        byKey = keyed && spec != null ? ((MapUnion<Object, Object, Object>) whole).inner() : reduction;
    }

    /** Writes a group back to the shuffle with fewer values. This is only for a commutative reduction. */
    public void combine(byte[] key, Iterator<byte[]> values, Shuffle.Sink sink) throws IOException {
        byte[] first = values.next();
        if (!values.hasNext()) {
            sink.accept(key, first);
            return;
        }
        for (Part part : merge(key, first, values)) {
            sink.accept(key, Part.encode(writer, part.key, part.pickled, savedForm(part)));
        }
    }

    /** Takes a whole group, in its sorted order. Call {@link #flush} after the last. */
    @SuppressWarnings("unchecked")
    public void reduce(byte[] key, Iterator<byte[]> values, Sink sink) throws IOException {
        if (Shuffle.isNote(key)) {
            sink.accept("note", values.next());
            return;
        }
        heldBytes += key.length;
        List<Part> merged = merge(key, values.next(), values);
        if (keyed && merged.size() == 1 && !merged.get(0).pickled) {
            states = states != null ? states : (Map<Object, Object>) reduction.start();
            states.put(merged.get(0).key, merged.get(0).form);
        } else {
            for (Part part : merged) {
                parts.add(Arrays.asList(part.key, part.pickled, savedForm(part)));
            }
        }
        if (heldBytes >= BLOCK_BYTES) {
            flush(sink);
        }
    }

    /** Writes the keys that are still held. */
    public void flush(Sink sink) throws IOException {
        if (states != null) {
            byte[] finished = Results.pickle(reduction.finish(states));
            sink.accept("results", Cbor.encode(List.of(finished, Cbor.encode(reduction.save(states)))));
        }
        if (!parts.isEmpty()) {
            sink.accept("parts", Cbor.encode(parts));
        }
        states = null;
        parts.clear();
        heldBytes = 0;
    }

    /** Merges each run of saved forms into a part whose form is a state, and leaves the pickles between the runs. */
    private List<Part> merge(byte[] key, byte[] first, Iterator<byte[]> rest) {
        Object groupKey = Shuffle.decodeKey(key);
        List<Part> merged = new ArrayList<>(1);
        for (byte[] value = first; value != null; value = rest.hasNext() ? rest.next() : null) {
            heldBytes += value.length;
            Part part = Part.decode(groupKey, value);
            int last = merged.size() - 1;
            if (part.pickled) {
                merged.add(part);
            } else if (last < 0 || merged.get(last).pickled) {
                merged.add(new Part(part.key, false, byKey.load(part.form)));
            } else {
                Part before = merged.get(last);
                merged.set(last, new Part(before.key, false, byKey.merge(before.form, byKey.load(part.form))));
            }
        }
        return merged;
    }

    private Object savedForm(Part merged) {
        return merged.pickled ? merged.form : byKey.save(merged.form);
    }
}
