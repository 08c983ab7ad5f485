package redlib.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;

/** Spark pulls a task's output, and {@code redlib.cluster} pushes it. This holds what one step of work has pushed. */
final class Steps<T> implements Iterator<T> {
    /** Does a bounded amount of work. */
    @FunctionalInterface
    interface Step {
        /** Returns false after the last. */
        boolean take() throws IOException;
    }

    private final Queue<T> ready = new ArrayDeque<>();
    private Step step;

    Steps<T> by(Step work) {
        step = work;
        return this;
    }

    void push(T item) {
        ready.add(item);
    }

    @Override
    public boolean hasNext() {
        try {
            while (ready.isEmpty() && step != null) {
                if (!step.take()) {
                    step = null;
                }
            }
        } catch (IOException e) {
            throw forDriver(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            throw forDriver(e);
        }
        return !ready.isEmpty();
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return ready.remove();
    }

    /** The driver lacks the classes that only executors were sent, and would drop all of an error that holds one. */
    private static RuntimeException forDriver(RuntimeException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause.getClass().getClassLoader() == Steps.class.getClassLoader()) {
                RuntimeException plain = new RuntimeException(cause.toString());
                plain.setStackTrace(cause.getStackTrace());
                return plain;
            }
        }
        return error;
    }
}
