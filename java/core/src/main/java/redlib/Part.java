package redlib;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/** One thread's share of a {@link Reducible}. That thread and readers take its lock; other writers never do. */
final class Part {
    // The lock word sits in the middle of an array, so that no other thread's data shares its cache line.
    private static final int LOCK = 8;
    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final int SPINS = 100;
    private static final long PAUSE_NANOS = 20_000;

    final Thread owner;
    /** What was added since the last drain. */
    Object state;
    /** Whether the owner has ever used {@code add}. */
    boolean added;
    /** What {@code get} and {@code set} work on. */
    Object variable;
    boolean hasVariable;
    boolean assigned;

    /** Holds the id of the thread that has the lock, or 0. */
    private final long[] holder = new long[2 * LOCK];

    Part(Thread owner, Object state) {
        this.owner = owner;
        this.state = state;
    }

    /** Takes the lock with one atomic instruction. A lock that queues its waiters needs a second one to release. */
    void lock() {
        long id = Thread.currentThread().getId();
        if (!WORDS.compareAndSet(holder, LOCK, 0L, id)) {
            await(id);
        }
    }

    void unlock() {
        WORDS.setRelease(holder, LOCK, 0L);
    }

    private void await(long id) {
        if ((long) WORDS.getVolatile(holder, LOCK) == id) {
            throw new IllegalStateException("a reduction must not use the Reducible that is running it");
        }
        for (long tries = 0; !WORDS.compareAndSet(holder, LOCK, 0L, id); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                // Parking frees a virtual thread's carrier, which the holder may be waiting for.
                LockSupport.parkNanos(this, PAUSE_NANOS);
            }
        }
    }

    /** Writes only what changed, since the collector moves threads' parts next to each other, onto one cache line. */
    void update(Object next) {
        if (next != state) {
            state = next;
        }
        if (!added) {
            added = true;
        }
    }
}
