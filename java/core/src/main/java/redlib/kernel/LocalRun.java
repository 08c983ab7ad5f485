package redlib.kernel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import redlib.Bytes;
import redlib.Cbor;

/**
 * One run of a plan on threads of this JVM. Python submits chunks and waits for them in short steps, so that it stays
 * free to take a signal. Plain values cross as CBOR.
 */
public final class LocalRun implements AutoCloseable {
    private final Plan plan;
    private final ExecutorService threads;
    private final Queue<Kernel> kernels = new ConcurrentLinkedQueue<>();
    private final ConcurrentLinkedDeque<Kernel> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;
    private Table merged;

    public LocalRun(byte[] planData, int workers) {
        plan = Plan.open(planData);
        threads = Executors.newFixedThreadPool(workers, work -> {
            Thread thread = new Thread(null, work, "redlib-worker", 0, false);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Maps part of a file. The outcome is the number of records mapped, and the position and bytes of the rest. */
    public Future<byte[]> mapFile(byte[] reader, String path, long start, long end) {
        return threads.submit(() -> {
            try (FileChannel file = FileChannel.open(Path.of(path))) {
                return map(reader, Input.of(file), start, end);
            }
        });
    }

    /** As {@link #mapFile}, for memory that must stay as it is until the run is closed or the chunk is done. */
    public Future<byte[]> mapBuffer(byte[] reader, ByteBuffer data, long start, long end) {
        return threads.submit(() -> map(reader, Input.of(data), start, end));
    }

    private byte[] map(byte[] reader, Input input, long start, long end) throws IOException {
        Kernel kernel = idle.pollFirst();
        if (kernel == null) {
            kernel = new Kernel(plan);
            kernels.add(kernel);
        }
        if (closed) {
            throw new CancellationException();
        }
        long before = kernel.recordCount();
        List<Object> handedBack = new ArrayList<>();
        kernel.read((List<?>) Cbor.decode(reader), input, start, end,
            (position, record) -> handedBack.add(List.of(position, Bytes.of(record))));
        byte[] outcome = Cbor.encode(List.of(kernel.recordCount() - before, handedBack));
        idle.addFirst(kernel);
        return outcome;
    }

    /** Once all chunks are done: takes in a saved form from Python, if any, and gives the result as a pickle. */
    public Future<byte[][]> finish(byte[] saved) {
        return withMerged(() -> {
            if (saved != null) {
                merged.load(Cbor.decode(saved));
            }
            return merged.pickledResult();
        });
    }

    /** Once all chunks are done: gives the saved form of the state, with what {@link #finish} took in. */
    public Future<byte[]> save() {
        return withMerged(() -> Cbor.encode(merged.save()));
    }

    private <T> Future<T> withMerged(Callable<T> work) {
        return threads.submit(() -> {
            idle.clear();
            for (Kernel kernel = kernels.poll(); kernel != null; kernel = kernels.poll()) {
                if (merged == null) {
                    merged = kernel.takeTable();
                } else {
                    merged.merge(kernel.takeTable());
                }
            }
            if (merged == null) {
                merged = new Table(plan.reduction());
            }
            return work.call();
        });
    }

    /** The value of a future, or null if it takes longer than this. */
    public static <T> T poll(Future<T> future, long milliseconds) throws InterruptedException, ExecutionException {
        try {
            return future.get(milliseconds, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return null;
        }
    }

    /** Stops the work in hand and frees the tables. */
    @Override
    public void close() {
        closed = true;
        threads.shutdownNow();
        for (Kernel kernel = kernels.poll(); kernel != null; kernel = kernels.poll()) {
            kernel.cancel();
        }
        idle.clear();
        merged = null;
    }
}
