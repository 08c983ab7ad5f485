package redlib;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ReducibleTest {
    private static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    @Test
    void aDrainWhoseMergeThrowsLosesNothing() throws InterruptedException {
        AtomicReference<RuntimeException> fault = new AtomicReference<>();
        Reduction<Integer> sum = (first, second) -> {
            if (fault.get() != null) {
                throw fault.get();
            }
            return first + second;
        };
        var total = new Reducible<>(sum);
        Thread other = new Thread(() -> total.add(1));
        other.start();
        other.join();
        total.add(2);
        fault.set(new IllegalStateException());
        assertThrows(IllegalStateException.class, total::drain);
        fault.set(null);
        assertEquals(3, total.drain());
    }

    @Test
    void racingWritersReadersAndDrainsLoseAndDoubleNothing() {
        var sums = new Reducible<>(new MapUnion<>(new LongSum()));
        List<CompletableFuture<Void>> writers = new ArrayList<>();
        for (int writer = 0; writer < 4; writer++) {
            writers.add(start(() -> {
                for (int i = 0; i < 1_000_000; i++) {
                    sums.add(i % 4, 1L);
                }
            }));
        }
        var done = CompletableFuture.allOf(writers.toArray(new CompletableFuture<?>[0]));
        var reader = start(() -> {
            while (!done.isDone()) {
                sums.reduce().values().forEach(sum -> assertTrue(sum > 0));
            }
        });
        var drained = sums.drainAccumulator();
        while (!done.isDone()) {
            drained.merge(sums.drainAccumulator());
        }
        done.join();
        reader.join();
        long each = 1_000_000;
        assertEquals(Map.of(0, each, 1, each, 2, each, 3, each), drained.merge(sums.drainAccumulator()).result());
        assertEquals(Map.of(), sums.reduce());
    }

    @Test
    void shortThreadsAreFoldedAwayAndTheTotalNeverFalls() {
        var count = new Reducible<>(new Count());
        var writers = start(() -> {
            for (int i = 0; i < 3000; i++) {
                start(() -> count.add("x")).join();
                assertTrue(count.parts() < 1000);
            }
        });
        for (long seen = 0; !writers.isDone() && seen < 1000;) {
            long now = count.reduce();
            assertTrue(now >= seen);
            seen = now;
        }
        writers.join();
        assertEquals(3000, count.reduce());
    }

    @Test
    void virtualThreadsEachCountOnce() throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
        var pool = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        var sum = new Reducible<>(new LongSum());
        long drained = 0;
        for (int i = 0; i < 200_000; i++) {
            pool.execute(() -> {
                sum.add(1L);
                Thread.yield();
                sum.add(1L);
            });
            drained += i % 10_000 == 0 ? sum.drain() : 0;
        }
        pool.shutdown();
        assertTrue(pool.awaitTermination(2, TimeUnit.MINUTES));
        assertEquals(400_000, drained + sum.reduce());
    }

    @Test
    void nestedKeysNeedNoMaps() {
        var roads = new Reducible<>(new MapUnion<>(new MapUnion<>(new IntegerMinimum())));
        roads.add("a", "b", 7);
        roads.addAll(List.of(Map.of("a", Map.of("b", 3))));
        assertEquals(3, roads.reduce().get("a").get("b"));
    }

    @Test
    void eachThreadsVariableIsOneValue() {
        var mean = new Reducible<>(new DoubleAverage(), 0.0);
        start(() -> mean.set(mean.get() + 2)).join();
        start(() -> {
            mean.set(100.0);
            mean.set(4.0);
        }).join();
        assertEquals(0.0, mean.get());
        assertEquals(3.0, mean.reduce());
    }

    @Test
    void changesInPlaceCountButTheCallersObjectIsNotKept() {
        var words = new Reducible<>(new SetUnion<String>());
        start(() -> words.get().add("owl")).join();
        Set<String> own = new HashSet<>(Set.of("fox"));
        words.set(own);
        own.add("later");
        assertEquals(Set.of("owl", "fox"), words.reduce());
    }

    /** As people write them: it changes in place, and has no clone, no equals and no default constructor. */
    private static final class Words {
        private final List<String> seen = new ArrayList<>();
        private int letters;

        Words(String... words) {
            List.of(words).forEach(this::add);
        }

        void add(String word) {
            seen.add(word);
            letters += word.length();
        }

        Words plus(Words other) {
            other.seen.forEach(this::add);
            return this;
        }
    }

    @Test
    void aReduceThatChangesAnObjectOfTheUsersChangesOnlyCopies() {
        Reduction<Words> join = Words::plus;
        var words = new Reducible<>(join, new Words());
        Words owl = new Words("owl");
        start(() -> words.add(owl)).join();
        start(words::get).join();
        start(() -> words.get().add("heron")).join();
        words.add(owl);
        for (int read = 0; read < 3; read++) {
            assertEquals(11, words.reduce().letters);
            assertEquals(3, words.reduce().seen.size());
        }
        assertEquals(List.of("owl"), owl.seen);
        assertThrows(IllegalArgumentException.class, () -> new Reducible<>(join, owl));
    }

    private static final class Response {
        private final Map<String, String> headers =
                Collections.synchronizedMap(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
        private int status;
    }

    @Test
    void aWrappedCollectionInAnObjectOfTheUsersKeepsItsBehaviour() {
        Reduction<Response> worse = (first, second) -> first.status >= second.status ? first : second;
        Response failure = new Response();
        failure.status = 500;
        failure.headers.put("Server", "owl");
        var worst = new Reducible<>(worse);
        worst.addAll(List.of(new Response(), failure));
        assertEquals("owl", worst.reduce().headers.get("server"));
    }

    @Test
    void eachThreadGetsItsOwnCopyOfAJdkTally() {
        Reduction<IntSummaryStatistics> combine = (first, second) -> {
            first.combine(second);
            return first;
        };
        var statistics = new Reducible<>(combine, new IntSummaryStatistics());
        start(() -> statistics.get().accept(1)).join();
        statistics.get().accept(2);
        assertEquals(3, statistics.reduce().getSum());
        assertEquals(3, statistics.reduce().getSum());
    }

    @Test
    void mixingTheStylesLosesNothingSilently() {
        var words = new Reducible<>(new MapUnion<>(new SetUnion<Integer>()));
        words.get().put("a", Set.of(1));
        words.add("a", Set.of(2));
        assertThrows(UnsupportedOperationException.class, () -> words.get().get("a").add(3));
        assertThrows(IllegalStateException.class, () -> words.set(Map.of()));
        assertThrows(IllegalStateException.class, words::drain);
        assertEquals(Map.of("a", Set.of(1, 2)), words.reduce());
        assertThrows(UnsupportedOperationException.class, () -> new Reducible<>(new Count()).set(5L));
    }

    @Test
    void whatWouldDependOnTheThreadsIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> new Reducible<>(new IntegerSum(), 10));
        assertThrows(IllegalArgumentException.class, () -> new Reducible<>(new MapUnion<>(new ListJoin<>())));
        var joined = Reducible.inAnyOrder(new ListJoin<Integer>());
        joined.add(List.of(1));
        assertEquals(List.of(1), joined.reduce());
    }

    @Test
    void noValuesGiveTheFallbackOrAnError() {
        var least = new Reducible<>(new IntegerMinimum());
        assertThrows(EmptyException.class, least::get);
        assertThrows(EmptyException.class, least::reduce);
        assertEquals(-1, least.reduceOr(-1));
        assertEquals(-1, least.drainOr(-1));
    }

    @Test
    void aDrainThatFailsKeepsItsValues() {
        var sum = new Reducible<>(new IntegerSum());
        sum.addAll(List.of(Integer.MAX_VALUE, 1));
        assertThrows(ArithmeticException.class, sum::drain);
        sum.add(-2);
        assertEquals(Integer.MAX_VALUE - 1, sum.drain());
    }

    @Test
    void valuesThatClashAcrossThreadsAreReportedToTheReader() {
        var least = new Reducible<>(new Minimum<>());
        start(() -> least.add(1)).join();
        start(() -> least.add("a")).join();
        assertThrows(WrongValueException.class, least::reduce);
    }

    @Test
    void aReductionThatCallsItsOwnReducibleFailsRatherThanHangs() {
        AtomicReference<Reducible<Integer, Integer>> self = new AtomicReference<>();
        self.set(new Reducible<>(new Combine<Integer>((first, second) -> self.get().reduce())));
        self.get().add(1);
        assertThrows(IllegalStateException.class, () -> self.get().add(2));
    }
}
