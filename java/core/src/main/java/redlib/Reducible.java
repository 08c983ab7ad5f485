package redlib;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * A variable that any number of threads reduce into. Each thread, platform or virtual, has a part of its own, so
 * writers share no lock. Dead threads' parts are folded away.
 *
 * <pre>{@code
 * var latency = new Reducible<>(new MapUnion<>(new DoubleAverage()));
 * latency.add("/login", 12.5);   // on any thread
 * latency.reduce();              // {/login=12.5}, at any time
 * }</pre>
 *
 * <p>Threads have no order, so a reduction of your own must be commutative.
 *
 * @param <V> the values
 * @param <R> the result
 */
public final class Reducible<V, R> {
    private static final int CACHED_PARTS = 64;

    private final Aggregation<Object, Object, Object> reduction;
    /** Null if there is none. */
    private final Object initial;
    private final Map<Long, Part> partsByThreadId = new ConcurrentHashMap<>();
    /** A cache of that map. Races on it are harmless, since a thread uses only a part that it owns. */
    private final Part[] cached = new Part[CACHED_PARTS];
    private volatile int sweepAt = CACHED_PARTS;
    private volatile boolean variablesInUse;

    /** Guards the retired states, and keeps readers from seeing a part both retired and not. */
    private final ReentrantLock reading = new ReentrantLock();
    /** States that no thread owns. There are several only between sweeps, or while they cannot be merged. */
    private final List<Object> retired = new ArrayList<>();

    /**
     * Makes a variable that starts at the reduction's neutral value.
     *
     * @throws IllegalArgumentException if a built-in here depends on order; see {@link #inAnyOrder(Fold)}
     */
    public Reducible(Fold<? super V, R> reduction) {
        this(reduction, null, false);
    }

    /**
     * Makes a variable of which each thread's first {@link #get} is a copy of {@code initial}.
     *
     * @throws IllegalArgumentException also if the result would depend on the number of threads, as with 10 for a sum
     */
    public Reducible(Fold<? super V, R> reduction, R initial) {
        this(reduction, Objects.requireNonNull(initial), false);
    }

    private Reducible(Fold<? super V, R> fold, R initial, boolean anyOrder) {
        reduction = fold.aggregation().untyped();
        if (!anyOrder && reduction.has(Traits.ORDERED)) {
            throw new IllegalArgumentException(reduction + " depends on the order of its values, and threads have"
                    + " none. If any order will do, use Reducible.inAnyOrder.");
        }
        this.initial = initial == null ? null : checkedInitial(initial);
    }

    /** Makes a variable for a reduction that depends on order, accepting whatever order the threads give. */
    public static <V, R> Reducible<V, R> inAnyOrder(Fold<? super V, R> reduction) {
        return new Reducible<>(reduction, null, true);
    }

    /** Does what {@link #inAnyOrder(Fold)} does, with an initial value. */
    public static <V, R> Reducible<V, R> inAnyOrder(Fold<? super V, R> reduction, R initial) {
        return new Reducible<>(reduction, Objects.requireNonNull(initial), true);
    }

    private Object checkedInitial(Object value) {
        if (reduction.has(Traits.OTHER_RESULT)) {
            throw new IllegalArgumentException(reduction + " takes no initial value, since its result is no value");
        }
        Object state = reduction.add(reduction.start(), value);
        Object once = reduction.finish(state);
        if (!Copies.alike(once, reduction.finish(reduction.add(state, value)))) {
            throw new IllegalArgumentException("with the initial value " + Values.quote(value) + ", the result of "
                    + reduction + " would depend on the number of threads. Use add for it, once.");
        }
        return copy(value);
    }

    /**
     * Folds a value into the calling thread's part.
     *
     * @throws WrongValueException if the value is of the wrong kind
     */
    public void add(V value) {
        Part part = lockedPart();
        try {
            part.update(reduction.add(part.state, value));
        } finally {
            part.unlock();
        }
    }

    /** Adds the {@link Tuple} of two items, which under a {@link MapUnion} are a key and its value. */
    public void add(Object key, Object value) {
        // This much is small enough to inline, and then the caller's double is never boxed.
        if (value instanceof Double) {
            addDouble(key, (double) value);
        } else {
            addPair(key, value);
        }
    }

    private void addDouble(Object key, double value) {
        Part part = lockedPart();
        try {
            part.update(reduction.addPair(part.state, key, value));
        } finally {
            part.unlock();
        }
    }

    private void addPair(Object key, Object value) {
        Part part = lockedPart();
        try {
            part.update(reduction.addPair(part.state, key, value));
        } finally {
            part.unlock();
        }
    }

    /** Adds the {@link Tuple} of the items: under nested {@link MapUnion}s, a key for each and then the value. */
    public void add(Object first, Object second, Object third, Object... more) {
        Part part = lockedPart();
        try {
            part.update(reduction.addItems(part.state, first, second, third, more));
        } finally {
            part.unlock();
        }
    }

    /** Adds the values one by one, so a reader may see some of them and not yet the rest. */
    public void addAll(Iterable<? extends V> values) {
        for (V value : values) {
            add(value);
        }
    }

    /**
     * Returns the result over all threads, living or dead. It changes nothing, and is safe while others add or set.
     *
     * @throws EmptyException if there are no values and the reduction has no neutral one
     */
    public R reduce() {
        return gather(false).result();
    }

    /** Returns {@link #reduce()}, or the fallback where that throws {@link EmptyException}. */
    public R reduceOr(R fallback) {
        return gather(false).resultOr(fallback);
    }

    /**
     * Returns the result and starts afresh. A concurrent {@code add} lands in this result or the next, never both.
     *
     * @throws IllegalStateException once {@link #get} or {@link #set} has handed out a variable
     */
    public R drain() {
        return drained(Accumulator::result);
    }

    /** Returns {@link #drain()}, or the fallback where that throws {@link EmptyException}. */
    public R drainOr(R fallback) {
        return drained(taken -> taken.resultOr(fallback));
    }

    /** Puts the values back if they have no result, as when a sum does not fit its type. */
    private R drained(Function<Accumulator<V, R>, R> finish) {
        Accumulator<V, R> taken = drainAccumulator();
        try {
            return finish.apply(taken);
        } catch (RuntimeException noResult) {
            reading.lock();
            try {
                retired.add(taken.state());
            } finally {
                reading.unlock();
            }
            throw noResult;
        }
    }

    /** Does what {@link #drain()} does, but returns a partial result that can be merged or saved. */
    public Accumulator<V, R> drainAccumulator() {
        if (variablesInUse) {
            throw new IllegalStateException("cannot drain after get or set, since threads still hold their variables");
        }
        return gather(true);
    }

    /**
     * Returns the calling thread's own variable, which counts as one value once it is set or changed. Change it in
     * place only while no other thread reads. After {@code add}, this is an unmodifiable snapshot of the thread's part.
     *
     * @throws EmptyException if there is no initial value and no neutral one
     */
    @SuppressWarnings("unchecked")
    public R get() {
        Part part = lockedPart();
        try {
            if (part.added || reduction.has(Traits.OTHER_RESULT)) {
                return (R) Values.frozen(reduction.finish(mergePart(reduction.start(), part)));
            }
            if (!part.hasVariable) {
                handOut(part, copy(startingValue()));
            }
            return (R) part.variable;
        } finally {
            part.unlock();
        }
    }

    /**
     * Replaces the calling thread's variable with a copy of the value.
     *
     * @throws IllegalStateException if this thread has used {@code add}, whose values would be lost
     * @throws UnsupportedOperationException if the result is not a value, as a count or a variance is not
     */
    public void set(R value) {
        if (reduction.has(Traits.OTHER_RESULT)) {
            throw new UnsupportedOperationException("a result of " + reduction + " is not one of its values; use add");
        }
        Part part = lockedPart();
        try {
            if (part.added) {
                throw new IllegalStateException("cannot set after add, since it would discard what this thread added");
            }
            if (!part.hasVariable || value != part.variable) {
                reduction.check(null, value);
                handOut(part, copy(value));
            }
            part.assigned = true;
        } finally {
            part.unlock();
        }
    }

    private void handOut(Part part, Object variable) {
        if (!variablesInUse) {
            variablesInUse = true;
        }
        part.variable = variable;
        part.hasVariable = true;
    }

    private Object startingValue() {
        return initial != null ? initial : reduction.finish(reduction.start());
    }

    @SuppressWarnings("unchecked")
    private Object copy(Object value) {
        return reduction instanceof Reduction ? ((Reduction<Object>) reduction).copy(value) : Copies.of(value);
    }

    private Part lockedPart() {
        Thread thread = Thread.currentThread();
        int slot = (int) thread.getId() & CACHED_PARTS - 1;
        Part part = cached[slot];
        if (part == null || part.owner != thread) {
            part = findPart(thread, slot);
        }
        part.lock();
        return part;
    }

    // A ThreadLocal would keep parts alive in pooled threads after the Reducible is gone, and some pools clear it.
    private Part findPart(Thread thread, int slot) {
        Part part = partsByThreadId.get(thread.getId());
        if (part == null) {
            if (partsByThreadId.size() >= sweepAt && reading.tryLock()) {
                try {
                    retireDeadParts();
                } catch (RuntimeException unmerged) {
                    // The thread that happens to sweep is not at fault. The states are kept, and a reader meets this.
                    sweepAt = Math.max(sweepAt, 2 * retired.size());
                } finally {
                    reading.unlock();
                }
            }
            part = new Part(thread, reduction.start());
            partsByThreadId.put(thread.getId(), part);
        }
        if (cached[slot] == null) {
            cached[slot] = part;
        }
        return part;
    }

    private void retireDeadParts() {
        for (Part part : partsByThreadId.values()) {
            // Seeing that a thread has ended also makes all its writes visible.
            if (!part.owner.isAlive()) {
                retired.add(variableCounts(part) ? mergePart(reduction.start(), part) : part.state);
                partsByThreadId.remove(part.owner.getId(), part);
                cached[(int) part.owner.getId() & CACHED_PARTS - 1] = null;
            }
        }
        sweepAt = Math.max(CACHED_PARTS, 2 * partsByThreadId.size());
        if (retired.size() > 1) {
            Object merged = mergeRetired();
            retired.clear();
            retired.add(merged);
        }
    }

    /** Merges into a new state, so that a merge that throws has lost nothing. */
    private Object mergeRetired() {
        Object total = reduction.start();
        for (Object state : retired) {
            total = reduction.merge(total, state);
        }
        return total;
    }

    private Object mergePart(Object state, Part part) {
        Object merged = reduction.merge(state, part.state);
        return variableCounts(part) ? reduction.add(merged, part.variable) : merged;
    }

    private boolean variableCounts(Part part) {
        return part.assigned || part.hasVariable && !Copies.alike(part.variable, startingValue());
    }

    @SuppressWarnings("unchecked")
    private Accumulator<V, R> gather(boolean draining) {
        reading.lock();
        try {
            retireDeadParts();
            if (draining) {
                partsByThreadId.values().forEach(part -> retired.add(takeState(part)));
            }
            Object total = mergeRetired();
            if (draining) {
                retired.clear();
            } else {
                for (Part part : partsByThreadId.values()) {
                    total = mergeLocked(total, part);
                }
            }
            return (Accumulator<V, R>) Accumulator.of(reduction, total);
        } finally {
            reading.unlock();
        }
    }

    private Object takeState(Part part) {
        Object fresh = reduction.start();
        part.lock();
        Object taken = part.state;
        part.state = fresh;
        part.unlock();
        return taken;
    }

    private Object mergeLocked(Object total, Part part) {
        part.lock();
        try {
            return mergePart(total, part);
        } finally {
            part.unlock();
        }
    }

    /** Returns the number of parts not yet folded away. */
    int parts() {
        return partsByThreadId.size();
    }

    @Override
    public String toString() {
        return "Reducible(" + reduction + ")";
    }
}
