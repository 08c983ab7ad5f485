package redlib;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Reduces batches of values on an executor and merges them in input order. */
final class ParallelFold {
    // Batches start small, since a few values may be much work, and grow to hide the cost of a task.
    private static final int LARGEST_BATCH = 1 << 14;

    private ParallelFold() {}

    static <V, R> Accumulator<V, R> run(Fold<V, R> fold, Iterable<? extends V> values, ExecutorService executor)
            throws InterruptedException {
        int window = 2 * Runtime.getRuntime().availableProcessors();
        Accumulator<V, R> total = fold.accumulator();
        Deque<Future<Accumulator<V, R>>> running = new ArrayDeque<>();
        Iterator<? extends V> remaining = values.iterator();
        try {
            for (long drawn = 0; remaining.hasNext();) {
                List<V> batch = take(remaining, (int) Math.min(LARGEST_BATCH, 1 + drawn / window));
                drawn += batch.size();
                running.add(executor.submit(() -> fold.accumulator().addAll(batch)));
                if (running.size() >= window) {
                    mergeOldest(running, total);
                }
            }
            while (!running.isEmpty()) {
                mergeOldest(running, total);
            }
            return total;
        } finally {
            running.forEach(task -> task.cancel(true));
        }
    }

    private static <V> List<V> take(Iterator<? extends V> values, int most) {
        List<V> batch = new ArrayList<>(most);
        while (batch.size() < most && values.hasNext()) {
            batch.add(values.next());
        }
        return batch;
    }

    private static <V, R> void mergeOldest(Deque<Future<Accumulator<V, R>>> running, Accumulator<V, R> total)
            throws InterruptedException {
        try {
            total.merge(running.element().get());
            running.remove();
        } catch (ExecutionException failure) {
            // The task declares no checked exception, so the caller gets what a serial run would have thrown.
            if (failure.getCause() instanceof Error) {
                throw (Error) failure.getCause();
            }
            if (failure.getCause() instanceof RuntimeException) {
                throw (RuntimeException) failure.getCause();
            }
            throw new IllegalStateException(failure.getCause());
        }
    }
}
