package redlib;

import java.util.concurrent.ExecutorService;
import java.util.stream.Collector;

/**
 * What a {@link Reduction} and an {@link Aggregation} have in common: a way to turn many values into one result.
 * Whatever nests or runs a reduction accepts either. Implement one of those two, not this.
 *
 * @param <V> the values
 * @param <R> the result
 */
public interface Fold<V, R> {
    /** Returns this as start, add, merge and finish. */
    Aggregation<V, ?, R> aggregation();

    /** Tells whether the result is the same for every order of the values. The default is false. */
    default boolean commutative() {
        return false;
    }

    /** Returns a partial result that holds no values yet. */
    default Accumulator<V, R> accumulator() {
        return new Accumulator<>(aggregation());
    }

    /**
     * Reopens what {@link Accumulator#toBytes()} saved, in Java or in Python.
     *
     * @throws IllegalArgumentException if the bytes are damaged, of a newer version, or another reduction's
     */
    default Accumulator<V, R> accumulator(byte[] data) {
        return Accumulator.open(aggregation(), data);
    }

    /**
     * Returns the result for any number of values, in memory bounded by the result.
     *
     * @throws EmptyException if there are none and the reduction has no neutral value
     */
    default R reduceAll(Iterable<? extends V> values) {
        return accumulator().addAll(values).result();
    }

    /** Returns what {@link #reduceAll(Iterable)} does, or the fallback where that throws {@link EmptyException}. */
    default R reduceAllOr(Iterable<? extends V> values, R fallback) {
        return accumulator().addAll(values).resultOr(fallback);
    }

    /**
     * Returns what {@link #reduceAll(Iterable)} does, with the work shared among the executor's threads. The calling
     * thread draws the values, and only a few batches are in memory at a time.
     *
     * @throws InterruptedException if the calling thread is interrupted while it waits
     */
    default R reduceAll(Iterable<? extends V> values, ExecutorService executor) throws InterruptedException {
        return ParallelFold.run(this, values, executor).result();
    }

    /** Returns a collector that gives the result of {@link #reduceAll(Iterable)}, on parallel streams too. */
    default Collector<V, ?, R> collector() {
        Collector.Characteristics[] traits = commutative()
                ? new Collector.Characteristics[] {Collector.Characteristics.UNORDERED}
                : new Collector.Characteristics[0];
        return Collector.<V, Accumulator<V, R>, R>of(
                this::accumulator, Accumulator::add, Accumulator::merge, Accumulator::result, traits);
    }
}
