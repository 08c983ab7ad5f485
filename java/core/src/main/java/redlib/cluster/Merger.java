package redlib.cluster;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import redlib.Aggregation;
import redlib.Cbor;
import redlib.Reductions;
import redlib.kernel.Results;

/**
 * Merges the parts of a {@link Shuffle}, a bucket at a time, and writes blocks of four kinds.
 *
 * <ul>
 *   <li>{@code note}: what a map task has to tell the caller.
 *   <li>{@code results}: a list of finished buckets, as pickles or as the lines of {@code job.write}, and a list of
 *       their saved forms. The caller needs those only for keys that it holds more values of.
 *   <li>{@code draft}: the name of a file of such lines. Their saved forms are in that name plus {@code .saved}.
 *   <li>{@code parts}: whether this block ends a bucket, and parts that Python must merge and finish, in order.
 * </ul>
 */
public final class Merger {
    private static final int BLOCK_BYTES = 1 << 19;
    private static final int DRAFT_BYTES = 1 << 24;

    private final JobPlan plan;
    private final Storage storage;
    private final Message.Sink blocks;
    private final Aggregation<Object, Object, Object> reduction;

    private int bucket;
    /** The bucket's latest run of saved forms, merged. A state may itself be null. */
    private Object state;
    private boolean hasState;
    private boolean needsPython;

    private final List<byte[]> parts = new ArrayList<>();
    private final List<byte[]> finished = new ArrayList<>();
    private final List<byte[]> saved = new ArrayList<>();
    private long partBytes;
    private long finishedBytes;

    /** The storage is for drafts. */
    public Merger(JobPlan plan, Storage storage, Message.Sink blocks) {
        this.plan = plan;
        this.storage = storage;
        this.blocks = blocks;
        reduction = plan.reducesInJava() ? Reductions.parseWide(plan.spec) : null;
    }

    /** Takes the next pair, in sorted order. */
    public void add(byte[] key, byte[] value) throws IOException {
        if (Shuffle.bucket(key) != bucket) {
            endBucket();
            bucket = Shuffle.bucket(key);
        }
        if (bucket == Shuffle.NOTES) {
            blocks.accept("note", value);
        } else if (value[0] == Shuffle.SAVED) {
            merge(value);
        } else {
            leaveStateToPython();
            leaveToPython(value);
        }
    }

    /** Call after the last pair. */
    public void finish() throws IOException {
        endBucket();
        writeResults();
        writeParts(true);
    }

    /** Gives fewer values for those of one key. This is only for a plan that {@link JobPlan#combines}. */
    public List<byte[]> combine(List<byte[]> values) {
        if (values.size() == 1) {
            return values;
        }
        List<byte[]> fewer = new ArrayList<>();
        for (byte[] value : values) {
            if (value[0] == Shuffle.SAVED) {
                merge(value);
            } else {
                fewer.add(value);
            }
        }
        if (hasState) {
            fewer.add(Shuffle.part(reduction.save(takeState())));
        }
        return fewer;
    }

    private void merge(byte[] part) {
        Object later = reduction.load(Cbor.decode(part, 1, part.length - 1));
        state = hasState ? reduction.merge(state, later) : later;
        hasState = true;
    }

    private Object takeState() {
        Object taken = state;
        state = null;
        hasState = false;
        return taken;
    }

    private void endBucket() throws IOException {
        if (needsPython || !plan.keyed) {
            leaveStateToPython();
            needsPython = false;
            if (partBytes >= BLOCK_BYTES) {
                writeParts(true);
            }
        } else if (hasState) {
            keepResult(takeState());
        }
    }

    private void leaveStateToPython() throws IOException {
        if (hasState) {
            leaveToPython(Shuffle.part(reduction.save(takeState())));
        }
    }

    /** A full block goes only once another part has come, so the last block always ends its bucket. */
    private void leaveToPython(byte[] part) throws IOException {
        if (partBytes >= BLOCK_BYTES) {
            writeParts(false);
        }
        parts.add(part);
        partBytes += part.length;
        needsPython = true;
    }

    private void writeParts(boolean endsBucket) throws IOException {
        if (!parts.isEmpty()) {
            blocks.accept("parts", Cbor.encode(List.of(endsBucket, parts)));
            parts.clear();
            partBytes = 0;
        }
    }

    private void keepResult(Object whole) throws IOException {
        Map<?, ?> result = (Map<?, ?>) reduction.finish(whole);
        byte[] encoded = plan.asLines ? JsonLines.of(result) : Results.pickle(result);
        byte[] form = Cbor.encode(reduction.save(whole));
        finished.add(encoded);
        saved.add(form);
        finishedBytes += encoded.length + form.length;
        if (finishedBytes >= (plan.drafts == null ? BLOCK_BYTES : DRAFT_BYTES)) {
            writeResults();
        }
    }

    private void writeResults() throws IOException {
        if (finished.isEmpty()) {
            return;
        }
        if (plan.drafts == null) {
            blocks.accept("results", Cbor.encode(List.of(finished, saved)));
        } else {
            // Each attempt has names of its own, and the caller hears only of those of the attempt that counts.
            String name = plan.drafts + "/" + UUID.randomUUID();
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            finished.forEach(lines::writeBytes);
            storage.publish(name, lines.toByteArray());
            storage.publish(name + ".saved", Cbor.encode(saved));
            blocks.accept("draft", Cbor.encode(name));
        }
        finished.clear();
        saved.clear();
        finishedBytes = 0;
    }
}
