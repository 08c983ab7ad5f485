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
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import redlib.Bytes;
import redlib.Cbor;

/**
 * One run of a plan on threads of this JVM. Python submits chunks and waits for them in short steps, so that it stays
 * free to take a signal. Plain values cross as CBOR.
 */
public final class LocalRun implements AutoCloseable {
    private final Plan plan;
    private final long maxWeight;
    private final ExecutorService threads;
    private final Queue<Kernel> kernels = new ConcurrentLinkedQueue<>();
    private final ConcurrentLinkedDeque<Kernel> idle = new ConcurrentLinkedDeque<>();
    private final ReadWriteLock lending = new ReentrantReadWriteLock();
    private volatile boolean closed;
    private Table merged;

    /** A thread's table that has passed {@code maxWeight} at the end of a chunk goes to Python with the outcome. */
    public LocalRun(byte[] planData, int workers, long maxWeight) {
        this.maxWeight = maxWeight;
        plan = Plan.open(planData);
        threads = Executors.newFixedThreadPool(workers, work -> {
            Thread thread = new Thread(null, work, "redlib-worker", 0, false);
            thread.setDaemon(true);
            return thread;
        });
    }

    /**
     * Maps part of a file. The outcome is the number of records mapped, the position and bytes of each of the rest,
     * and a list of any saved form that is given up.
     */
    public Future<byte[]> mapFile(byte[] reader, String path, long start, long end) {
        return threads.submit(() -> {
            try (FileChannel file = FileChannel.open(Path.of(path))) {
                return map(reader, Input.of(file), start, end);
            }
        });
    }

    /** As {@link #mapFile}, for bytes. */
    public Future<byte[]> mapBytes(byte[] reader, byte[] data, long start, long end) {
        return threads.submit(() -> map(reader, Input.of(ByteBuffer.wrap(data)), start, end));
    }

    /** As {@link #mapFile}, for memory that Python lends until the chunk is done or {@link #close} has returned. */
    public Future<byte[]> mapLent(byte[] reader, ByteBuffer data, long start, long end) {
        Input whileOpen = (position, into, offset, length) -> {
            lending.readLock().lock();
            try {
                checkOpen();
                Input.of(data).readFully(position, into, offset, length);
            } finally {
                lending.readLock().unlock();
            }
        };
        return threads.submit(() -> map(reader, whileOpen, start, end));
    }

    private void checkOpen() {
        if (closed) {
            throw new CancellationException();
        }
    }

    private byte[] map(byte[] reader, Input input, long start, long end) throws IOException {
        Kernel kernel = idle.pollFirst();
        if (kernel == null) {
            kernel = new Kernel(plan);
            kernels.add(kernel);
        }
        checkOpen();
        long before = kernel.recordCount();
        List<Object> handedBack = new ArrayList<>();
        kernel.read((List<?>) Cbor.decode(reader), input, start, end,
            (position, record) -> handedBack.add(List.of(position, Bytes.of(record))));
        List<Object> saved = kernel.weight() > maxWeight ? List.of(kernel.takeTable().save()) : List.of();
        byte[] outcome = Cbor.encode(List.of(kernel.recordCount() - before, handedBack, saved));
        idle.addFirst(kernel);
        return outcome;
    }

    /** Once all chunks are done: takes in a saved form, unless it holds a value that Java has no type for. */
    public Future<Boolean> load(byte[] saved) {
        return withMerged(() -> {
            Object form;
            try {
                form = Cbor.decode(saved);
            } catch (IllegalArgumentException e) {
                return false;
            }
            merged.load(form);
            return true;
        });
    }

    /** Once all chunks are done: gives the result as a pickle. */
    public Future<byte[][]> finish() {
        return withMerged(() -> merged.pickledResult());
    }

    /** Once all chunks are done: gives the saved form of the state. */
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
        lending.writeLock().lock();
        closed = true;
        lending.writeLock().unlock();
        threads.shutdownNow();
        for (Kernel kernel = kernels.poll(); kernel != null; kernel = kernels.poll()) {
            kernel.cancel();
        }
        idle.clear();
        merged = null;
    }
}
