package redlib.cluster;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import redlib.Bytes;
import redlib.Cbor;

/**
 * One map task's output, as pairs of byte strings. The cluster must send each pair to its {@link #partition}, sort
 * by the key's unsigned bytes, and group by the first {@link #groupLength} of them.
 *
 * <p>A key is a kind, the CBOR that all equal keys share, and, where order matters, a task and a serial number. Notes
 * for the caller take the same way as states, so both count exactly once however often a task is run.
 */
public final class Shuffle {
    /** Takes the pairs. */
    @FunctionalInterface
    public interface Sink {
        void accept(byte[] key, byte[] value) throws IOException;
    }

    private static final int NOTE = 0;
    private static final int UNORDERED = 1;
    private static final int ORDERED = 2;
    private static final int POSITION_BYTES = Integer.BYTES + Long.BYTES;

    private final Cbor.Writer writer = new Cbor.Writer();
    private final int task;
    private final boolean ordered;
    private final Sink sink;
    private long serial;

    /** Tasks are numbered in input order. */
    public Shuffle(int task, boolean ordered, Sink sink) {
        this.task = task;
        this.ordered = ordered;
        this.sink = sink;
    }

    /** Writes the saved form of a key's state. A reduction that has no keys uses null. */
    public void state(Object key, Object saved) throws IOException {
        write(key, false, saved);
    }

    /** Writes a block from Python: keys and their saved forms, then keys and the pickles of theirs. */
    public void states(byte[] block) throws IOException {
        List<?> columns = (List<?>) Cbor.decode(block);
        for (int column = 0; column < columns.size(); column += 2) {
            List<?> keys = (List<?>) columns.get(column);
            List<?> forms = (List<?>) columns.get(column + 1);
            for (int i = 0; i < keys.size(); i++) {
                write(keys.get(i), column > 0, forms.get(i));
            }
        }
    }

    /** Writes a pickle of failing records, and of entries whose keys Java cannot hold. */
    public void outcome(byte[] pickle) throws IOException {
        note("outcome", Bytes.of(pickle));
    }

    /** Writes a {@link Merger}'s {@code parts} or {@code note} again, for another level of a tree of merges. */
    public void forward(String kind, byte[] block) throws IOException {
        if (kind.equals("note")) {
            writeNote(block);
            return;
        }
        for (Object item : (List<?>) Cbor.decode(block)) {
            List<?> part = (List<?>) item;
            write(part.get(0), (Boolean) part.get(1), part.get(2));
        }
    }

    /** Notes reach the caller first, and in input order. */
    void note(String kind, Object content) throws IOException {
        writeNote(Cbor.encode(List.of(kind, task, content)));
    }

    private void writeNote(byte[] note) throws IOException {
        writer.reset().integer(NOTE);
        sink.accept(withPosition(), note);
    }

    private void write(Object key, boolean pickled, Object form) throws IOException {
        writer.reset().integer(ordered ? ORDERED : UNORDERED).key(key);
        byte[] shuffleKey = ordered ? withPosition() : writer.toBytes();
        sink.accept(shuffleKey, Part.encode(writer, key, pickled, form));
    }

    private byte[] withPosition() {
        byte[] position = ByteBuffer.allocate(POSITION_BYTES).putInt(task).putLong(serial++).array();
        return writer.raw(position, 0, POSITION_BYTES).toBytes();
    }

    /** How many of a key's bytes decide its group. */
    public static int groupLength(byte[] key, int offset, int length) {
        return key[offset] == ORDERED ? length - POSITION_BYTES : length;
    }

    /** The partition of a key, from 0. It is the same in every JVM. */
    public static int partition(byte[] key, int length, int partitions) {
        if (isNote(key)) {
            return 0;
        }
        long hash = 0;
        for (int i = groupLength(key, 0, length) - 1; i > 0; i--) {
            hash = (hash + key[i]) * 0x9E3779B97F4A7C15L;
        }
        return (int) ((hash >>> 32) * partitions >>> 32);
    }

    /** The task that wrote a key of an ordered shuffle. */
    public static int task(byte[] key) {
        return ByteBuffer.wrap(key).getInt(key.length - POSITION_BYTES);
    }

    static boolean isNote(byte[] key) {
        return key[0] == NOTE;
    }

    /** A key that is equal to all those of the group. */
    static Object decodeKey(byte[] key) {
        return Cbor.decode(key, 1, groupLength(key, 0, key.length) - 1);
    }
}
