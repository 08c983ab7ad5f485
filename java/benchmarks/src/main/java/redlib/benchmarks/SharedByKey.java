package redlib.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.ThreadParams;
import redlib.DoubleAverage;
import redlib.LongSum;
import redlib.MapUnion;
import redlib.Reducible;

/** Two threads add readings by key to one shared structure. The score is the time that one add takes its thread. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Threads(2)
// A growing heap would charge its first page faults, up to 70 ns an add, to whichever contender allocates.
@Fork(value = 1, jvmArgsAppend = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class SharedByKey {
    private static final int READINGS = 1 << 14;

    @Param("413")
    public int keys;

    private String[] names;
    private Reducible<Map<String, Double>, Map<String, Double>> means;
    private Reducible<Map<String, Long>, Map<String, Long>> sums;
    private Map<String, double[]> mergedMeans;
    private Map<String, Long> mergedSums;
    private Grouping<?, Double> groupedMeans;
    private Grouping<?, Long> groupedSums;

    /** One thread's endless supply of readings. */
    @State(Scope.Thread)
    public static class Feed {
        private final Reading[] readings = new Reading[READINGS];
        private int position;

        @Setup
        public void fill(SharedByKey shared, ThreadParams thread) {
            SplittableRandom random = new SplittableRandom(thread.getThreadIndex());
            Arrays.setAll(readings, i -> new Reading(shared.names[random.nextInt(shared.keys)], random.nextInt(1000)));
        }

        Reading next() {
            return readings[position++ & READINGS - 1];
        }
    }

    @Setup
    public void empty() {
        names = new String[keys];
        Arrays.setAll(names, i -> "station " + i);
        means = new Reducible<>(new MapUnion<String, Double, Double>(new DoubleAverage()));
        sums = new Reducible<>(new MapUnion<String, Long, Long>(new LongSum()));
        mergedMeans = new ConcurrentHashMap<>();
        mergedSums = new ConcurrentHashMap<>();
        groupedMeans = Grouping.of(Collectors.averagingDouble(reading -> reading.value));
        groupedSums = Grouping.of(Collectors.summingLong(reading -> reading.tenths));
    }

    @Benchmark
    public void meanReducible(Feed feed) {
        Reading reading = feed.next();
        means.add(reading.key, reading.value);
    }

    @Benchmark
    public void meanMerge(Feed feed) {
        Reading reading = feed.next();
        mergedMeans.merge(reading.key, new double[] {reading.value, 1}, (total, one) -> {
            total[0] += one[0];
            total[1] += one[1];
            return total;
        });
    }

    @Benchmark
    public void meanGroupingByConcurrent(Feed feed) {
        groupedMeans.add(feed.next());
    }

    @Benchmark
    public void sumReducible(Feed feed) {
        Reading reading = feed.next();
        sums.add(reading.key, reading.tenths);
    }

    @Benchmark
    public void sumMerge(Feed feed) {
        Reading reading = feed.next();
        mergedSums.merge(reading.key, reading.tenths, Long::sum);
    }

    @Benchmark
    public void sumGroupingByConcurrent(Feed feed) {
        groupedSums.add(feed.next());
    }

    /** Gives every contender the same readings, and fails the run if their results differ. */
    @TearDown
    public void compareResults(ThreadParams thread) {
        SharedByKey fresh = new SharedByKey();
        fresh.keys = keys;
        fresh.empty();
        Feed feed = new Feed();
        feed.fill(fresh, thread);
        List<Consumer<Feed>> contenders = List.of(fresh::meanReducible, fresh::meanMerge,
                fresh::meanGroupingByConcurrent, fresh::sumReducible, fresh::sumMerge, fresh::sumGroupingByConcurrent);
        for (Consumer<Feed> contender : contenders) {
            for (int i = 0; i < READINGS; i++) {
                contender.accept(feed);
            }
        }
        Map<String, Double> grouped = fresh.groupedMeans.result();
        // The peers round at every step, so their means are close to the exact ones and not equal.
        fresh.means.reduce().forEach((key, mean) -> require(Math.abs(mean - grouped.get(key)) < 1e-9
                && Math.abs(mean - fresh.mergedMeans.get(key)[0] / fresh.mergedMeans.get(key)[1]) < 1e-9));
        require(fresh.means.reduce().keySet().equals(grouped.keySet()));
        require(fresh.sums.reduce().equals(fresh.mergedSums) && fresh.mergedSums.equals(fresh.groupedSums.result()));
    }

    private static void require(boolean agreed) {
        if (!agreed) {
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

    /** What a parallel stream does with a concurrent collector: one container, which every thread adds to. */
    private static final class Grouping<A, R> {
        private final A container;
        private final BiConsumer<A, Reading> accumulator;
        private final Function<A, ? extends Map<String, R>> finisher;

        private Grouping(Collector<Reading, A, ? extends Map<String, R>> collector) {
            container = collector.supplier().get();
            accumulator = collector.accumulator();
            finisher = collector.finisher();
        }

        static <R> Grouping<?, R> of(Collector<Reading, ?, R> perKey) {
            return new Grouping<>(Collectors.groupingByConcurrent((Reading reading) -> reading.key, perKey));
        }

        void add(Reading reading) {
            accumulator.accept(container, reading);
        }

        Map<String, R> result() {
            return finisher.apply(container);
        }
    }
}
