package redlib.cluster;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import redlib.Bytes;
import redlib.Cbor;
import redlib.Keys;
import redlib.kernel.Table;

/**
 * One map task's output, as pairs of byte strings. The cluster must send each pair to its {@link #partition}, and
 * sort by the key's unsigned bytes.
 *
 * <p>A job's keys are spread by hash over buckets, which are numbered from 1. A pair's value is a <em>part</em>: a
 * state for many keys of one bucket. So the cluster sorts hundreds of pairs where a task has millions of keys. A pair's
 * key is its bucket and then, where order matters, its task and a serial number.
 *
 * <p>Bucket 0 holds notes for the caller. They take the same way as states, so both count exactly once however often a
 * task is run.
 */
public final class Shuffle {
    /** Takes the pairs. */
    @FunctionalInterface
    public interface Sink {
        void accept(byte[] key, byte[] value) throws IOException;
    }

    static final int NOTES = 0;
    /** The first byte of a part that is a saved form. Any other is a pickle, which only Python can open. */
    static final int SAVED = 0;

    private static final int ONLY_BUCKET = 1;
    private static final int MOST_HELD_BYTES = 16 << 20;

    private final JobPlan plan;
    private final int task;
    private final Sink sink;
    private long serial;

    /** Tasks are numbered in input order. */
    public Shuffle(JobPlan plan, int task, Sink sink) {
        this.plan = plan;
        this.task = task;
        this.sink = sink;
    }

    /** Writes a message from a Python worker, or a {@link Merger}'s block on its way up a tree of merges. */
    public void take(String kind, byte[] content) throws IOException {
        switch (kind) {
            case "part":
                write(ByteBuffer.wrap(content).getInt(), Arrays.copyOfRange(content, Integer.BYTES, content.length));
                break;
            case "outcome":
                note(kind, content);
                break;
            case "note":
                write(NOTES, content);
                break;
            case "parts":
                for (Object part : (List<?>) ((List<?>) Cbor.decode(content)).get(1)) {
                    write(ONLY_BUCKET, ((Bytes) part).toArray());
                }
                break;
            default:
                throw new IllegalArgumentException("no message is of the kind " + kind);
        }
    }

    /** The partition of a key, from 0. Notes are first in the first. */
    public static int partition(byte[] key, int partitions) {
        return bucket(key) % partitions;
    }

    /** The task that wrote a key of an ordered shuffle. */
    public static int task(byte[] key) {
        return ByteBuffer.wrap(key).getInt(Integer.BYTES);
    }

    static int bucket(byte[] key) {
        return ByteBuffer.wrap(key).getInt();
    }

    static byte[] part(Object saved) {
        return new Cbor.Writer().integer(SAVED).value(saved).toBytes();
    }

    void note(String kind, Object content) throws IOException {
        write(NOTES, Cbor.encode(List.of(kind, task, content)));
    }

    void write(Table table) throws IOException {
        if (plan.keyed) {
            Buckets buckets = new Buckets();
            table.forEachEntry(buckets::add);
            buckets.flush();
        } else {
            write(ONLY_BUCKET, part(table.save()));
        }
    }

    private void write(int bucket, byte[] value) throws IOException {
        ByteBuffer key = ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES).putInt(bucket);
        if (plan.ordered || bucket == NOTES) {
            key.putInt(task).putLong(serial++);
        }
        sink.accept(Arrays.copyOf(key.array(), key.position()), value);
    }

    /** The entries of each bucket's saved form, as CBOR. */
    private final class Buckets {
        private final Cbor.Writer[] entries = new Cbor.Writer[plan.buckets];
        private final int[] counts = new int[plan.buckets];
        private long heldBytes;

        void add(Object key, Object saved) throws IOException {
            // For the keys that compiled code can make, this hash is the same in every JVM.
            int at = (int) ((Keys.hash(key) * 0x9E3779B97F4A7C15L >>> 32) * entries.length >>> 32);
            if (counts[at]++ == 0) {
                entries[at] = new Cbor.Writer();
            }
            int before = entries[at].size();
            heldBytes += entries[at].value(key).value(saved).size() - before;
            if (heldBytes > MOST_HELD_BYTES) {
                flush();
            }
        }

        void flush() throws IOException {
            for (int at = 0; at < entries.length; at++) {
                if (counts[at] > 0) {
                    byte[] all = entries[at].toBytes();
                    write(at + 1, new Cbor.Writer().integer(SAVED).map(counts[at]).raw(all, 0, all.length).toBytes());
                    entries[at] = null;
                    counts[at] = 0;
                }
            }
            heldBytes = 0;
        }
    }
}
