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
            throw new UncheckedIOException(e);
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
}
