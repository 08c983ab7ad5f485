package redlib.benchmarks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import redlib.DoubleAverage;
import redlib.LongSum;
import redlib.MapUnion;
import redlib.Reducible;

/**
 * Two threads reduce two million readings by key into one shared structure. A run ends when the result is a plain map,
 * and the score is that wall time over the number of readings.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(SharedByKey.READINGS)
@Fork(value = 1, jvmArgs = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=1")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class SharedByKey {
    static final int READINGS = 2_000_000;

    @Param("413")
    public int keys;

    private Reading[] readings;

    @Setup
    public void makeReadingsAndCompareResults() {
        SplittableRandom random = new SplittableRandom(1);
        String[] names = new String[keys];
        Arrays.setAll(names, i -> "station " + i);
        readings = new Reading[READINGS];
        Arrays.setAll(readings, i -> new Reading(names[random.nextInt(keys)], random.nextInt(-999, 1000)));

        requireClose(meanReducible(), this::meanMerge);
        requireClose(meanReducible(), this::meanGroupingByConcurrent);
        requireClose(sumReducible(), this::sumMerge);
        requireClose(sumReducible(), this::sumGroupingByConcurrent);
    }

    @Benchmark
    public Map<String, Double> meanReducible() {
        var means = new Reducible<>(new MapUnion<String, Double, Double>(new DoubleAverage()));
        onTwoThreads(reading -> means.add(reading.key, reading.value));
        return means.reduce();
    }

    @Benchmark
    public Map<String, Double> meanMerge() {
        Map<String, double[]> sums = new ConcurrentHashMap<>();
        onTwoThreads(reading -> sums.merge(reading.key, new double[] {reading.value, 1}, (total, one) -> {
            total[0] += one[0];
            total[1] += one[1];
            return total;
        }));
        Map<String, Double> means = new HashMap<>();
        sums.forEach((key, total) -> means.put(key, total[0] / total[1]));
        return means;
    }

    @Benchmark
    public Map<String, Double> meanGroupingByConcurrent() {
        return grouped(Collectors.averagingDouble(reading -> reading.value));
    }

    @Benchmark
    public Map<String, Long> sumReducible() {
        var sums = new Reducible<>(new MapUnion<String, Long, Long>(new LongSum()));
        onTwoThreads(reading -> sums.add(reading.key, reading.tenths));
        return sums.reduce();
    }

    @Benchmark
    public Map<String, Long> sumMerge() {
        Map<String, Long> sums = new ConcurrentHashMap<>();
        onTwoThreads(reading -> sums.merge(reading.key, reading.tenths, Long::sum));
        return sums;
    }

    @Benchmark
    public Map<String, Long> sumGroupingByConcurrent() {
        return grouped(Collectors.summingLong(reading -> reading.tenths));
    }

    private void onTwoThreads(Consumer<Reading> add) {
        Arrays.stream(readings).parallel().forEach(add);
    }

    private <R> Map<String, R> grouped(Collector<Reading, ?, R> perKey) {
        return Arrays.stream(readings).parallel().collect(Collectors.groupingByConcurrent(r -> r.key, perKey));
    }

    /** The peers round at every step, so their means are close to the exact ones and not equal. */
    private static void requireClose(Map<String, ? extends Number> ours, Supplier<Map<String, ? extends Number>> peer) {
        Map<String, ? extends Number> theirs = peer.get();
        if (!ours.keySet().equals(theirs.keySet()) || ours.keySet().stream()
                .anyMatch(key -> Math.abs(ours.get(key).doubleValue() - theirs.get(key).doubleValue()) > 1e-9)) {
            throw new IllegalStateException("a peer's result differs from the Reducible's");
        }
    }

    private static final class Reading {
        final String key;
        final long tenths;
        final double value;

        Reading(String key, long tenths) {
            this.key = key;
            this.tenths = tenths;
            this.value = tenths / 10.0;
        }
    }
}
