package redlib.spark;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** For work that cannot be cut into {@link Steps}: it runs on its own thread, and waits while Spark is behind. */
final class Producer<T> {
    private static final int BATCH = 1024;
    private static final int POLL_MILLISECONDS = 50;

    private final BlockingQueue<List<T>> batches = new ArrayBlockingQueue<>(4);
    private final List<T> end = new ArrayList<>();
    private List<T> batch = new ArrayList<>();

    /** Only the work may call this. */
    void push(T item) throws InterruptedIOException {
        batch.add(item);
        if (batch.size() == BATCH) {
            hand(batch);
            batch = new ArrayList<>();
        }
    }

    /** Starts the work, which is interrupted when the task ends, and gives the step that passes its items on. */
    Steps.Step start(Callable<?> work, Steps<T> items) {
        FutureTask<?> running = new FutureTask<>(() -> {
            work.call();
            hand(batch);
            hand(end);
            return null;
        });
        TaskContext context = TaskContext.get();
        context.addTaskCompletionListener((TaskCompletionListener) ended -> running.cancel(true));
        Thread thread = new Thread(running, "RedLib for " + Thread.currentThread().getName());
        thread.setDaemon(true);
        thread.start();
        return () -> {
            context.killTaskIfInterrupted();
            List<T> next = poll(running);
            next.forEach(items::push);
            return next != end;
        };
    }

    private List<T> poll(FutureTask<?> running) throws IOException {
        try {
            List<T> next = batches.poll(POLL_MILLISECONDS, TimeUnit.MILLISECONDS);
            if (running.isDone()) {
                running.get();
            }
            return next == null ? List.of() : next;
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            throw stopped();
        }
    }

    private void hand(List<T> items) throws InterruptedIOException {
        try {
            batches.put(items);
        } catch (InterruptedException e) {
            throw stopped();
        }
    }

    private static InterruptedIOException stopped() {
        return new InterruptedIOException("the task was stopped");
    }
}
