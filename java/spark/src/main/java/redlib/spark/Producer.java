package redlib.spark;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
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
    private static final int MOST_WAITING = 256;
    private static final int POLL_MILLISECONDS = 50;

    /** An empty one marks the end. */
    private final BlockingQueue<Optional<T>> waiting = new ArrayBlockingQueue<>(MOST_WAITING);

    /** Only the work may call this. */
    void push(T item) throws InterruptedIOException {
        try {
            waiting.put(Optional.of(item));
        } catch (InterruptedException e) {
            throw stopped();
        }
    }

    /** Starts the work, which is interrupted when the task ends, and gives the step that passes its items on. */
    Steps.Step start(Callable<?> work, Steps<T> items) {
        FutureTask<?> running = new FutureTask<>(() -> {
            work.call();
            waiting.put(Optional.empty());
            return null;
        });
        TaskContext context = TaskContext.get();
        context.addTaskCompletionListener((TaskCompletionListener) ended -> running.cancel(true));
        Thread thread = new Thread(running, "RedLib for " + Thread.currentThread().getName());
        thread.setDaemon(true);
        thread.start();
        return () -> {
            context.killTaskIfInterrupted();
            return passOn(running, items);
        };
    }

    private boolean passOn(FutureTask<?> running, Steps<T> items) throws IOException {
        try {
            Optional<T> next = waiting.poll(POLL_MILLISECONDS, TimeUnit.MILLISECONDS);
            if (running.isDone()) {
                running.get();
            }
            if (next == null) {
                return true;
            }
            next.ifPresent(items::push);
            return next.isPresent();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            throw stopped();
        }
    }

    private static InterruptedIOException stopped() {
        return new InterruptedIOException("the task was stopped");
    }
}
