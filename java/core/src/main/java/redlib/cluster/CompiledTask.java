package redlib.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import redlib.kernel.Input;
import redlib.kernel.Kernel;
import redlib.kernel.Plan;

/**
 * A map task with a compiled mapper.
 *
 * <p>Its input is a list of chunks, each {@code [reader, location, base, start, end]}: whole records from
 * {@code start} to {@code end} of the data that begins at byte {@code base} of a file. A null chunk stands for records
 * that only the caller can read. A record is handed back as {@code [chunk, position, bytes]}.
 */
public final class CompiledTask {
    /**
     * Reaches the caller while the job runs, even from an attempt that fails. The kind is {@code handed-back}, or
     * {@code gave-up} if the job is better run by Python workers. The content is the first few hand-backs, in which the
     * caller looks for a failure.
     */
    @FunctionalInterface
    public interface Signal {
        void send(String kind, List<Object> handedBack) throws IOException;
    }

    private static final int NOTE_BYTES = 1 << 18;
    private static final int BYTES_PER_RECORD = 16;
    private static final int MOST_SIGNALLED = 32;
    private static final int FEW_HAND_BACKS = 100_000;
    /** A record that comes back alone costs about this many times what it does in a Python worker's batch. */
    private static final int REPLAY_COST = 16;

    private final Shuffle shuffle;
    private final Signal signal;
    private final Kernel kernel;
    private final List<Object> pending = new ArrayList<>();
    private final List<Object> earliest = new ArrayList<>();
    private long pendingBytes;
    private long handedBack;
    private long bytesRead;

    /** The task writes its table to the shuffle whenever that passes {@code maxWeight} bytes. */
    public CompiledTask(byte[] planData, long maxWeight, Shuffle shuffle, Signal signal) {
        this.shuffle = shuffle;
        this.signal = signal;
        kernel = new Kernel(Plan.open(planData), maxWeight, table -> {
            try {
                shuffle.write(table);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Maps all the chunks, and tells {@code progress} the share that has been read. */
    public void run(List<?> chunks, Storage storage, DoubleConsumer progress) throws IOException {
        double total = chunks.stream().mapToLong(chunk -> chunk == null ? 0 : length((List<?>) chunk)).sum();
        for (int i = 0; i < chunks.size(); i++) {
            int index = i;
            List<?> chunk = (List<?>) chunks.get(i);
            if (chunk == null) {
                handBack(index, 0, new byte[0]);
                continue;
            }
            Input file = storage.open((String) chunk.get(1));
            long base = (Long) chunk.get(2);
            Input input = (position, into, offset, length) -> {
                file.readFully(base + position, into, offset, length);
                bytesRead += length;
                progress.accept(Math.min(1, bytesRead / total));
            };
            kernel.read((List<?>) chunk.get(0), input, (Long) chunk.get(3), (Long) chunk.get(4),
                (position, record) -> handBack(index, position, record));
        }
        finish();
    }

    /**
     * Maps values that the cluster itself supplies, as a list in Python's {@code marshal} format. One is handed back
     * as {@code [0, first + index, record.apply(index)]}. Call {@link #finish} after the last list.
     */
    public void mapValues(Object layout, ByteBuffer values, long first, IntFunction<byte[]> record)
            throws IOException {
        kernel.read(List.of("values", layout), Input.of(values), 0, values.limit(),
            (index, none) -> handBack(0, first + index, record.apply((int) index)));
    }

    /** Writes all that is still held. */
    public void finish() throws IOException {
        writeHandBacks();
        shuffle.write(kernel.takeTable());
        if (handedBack > 0) {
            signal.send("handed-back", earliest);
        }
    }

    /** How many records were mapped here. */
    public long recordCount() {
        return kernel.recordCount();
    }

    /** How many records were handed back. */
    public long handBackCount() {
        return handedBack;
    }

    private static long length(List<?> chunk) {
        return (Long) chunk.get(4) - (Long) chunk.get(3);
    }

    private void handBack(int chunk, long position, byte[] record) throws IOException {
        List<Object> entry = List.of(chunk, position, record);
        pending.add(entry);
        if (earliest.size() < MOST_SIGNALLED) {
            earliest.add(entry);
        }
        pendingBytes += BYTES_PER_RECORD + record.length;
        if (++handedBack > FEW_HAND_BACKS && handedBack * REPLAY_COST > kernel.recordCount()) {
            signal.send("gave-up", earliest);
            throw new IOException("the compiled mapper hands most records back to Python");
        }
        if (pendingBytes >= NOTE_BYTES) {
            writeHandBacks();
        }
    }

    private void writeHandBacks() throws IOException {
        if (!pending.isEmpty()) {
            shuffle.note("handed back", pending);
            pending.clear();
            pendingBytes = 0;
        }
    }
}
