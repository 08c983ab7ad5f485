package redlib;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogueTest {
    @Test
    void typesAreInferred() {
        var index = new MapUnion<>(new SetUnion<Integer>());
        Map<String, Set<Integer>> owl = Map.of("owl", Set.of(1));
        assertEquals(Set.of(1, 2), index.reduce(owl, Map.of("owl", Set.of(2))).get("owl"));

        MapUnion<String, Double, Double> means = new MapUnion<>(new DoubleAverage());
        Map<String, Double> result = means.reduceAll(List.of(Map.of("a", 1.0), Map.of("a", 2.0)));
        assertEquals(Map.of("a", 1.5), result);

        Reduction<Integer> sum = new IntegerSum();
        assertEquals(3, sum.reduce(1, 2));
        assertEquals(Map.of("a", BigInteger.TWO), new MapUnion<>(new Combine<>(BigInteger::gcd, true))
                .accumulator().add("a", BigInteger.TEN).add("a", BigInteger.TWO).result());
    }

    @Test
    void typedResultsAreNarrowedOnceAtTheEnd() {
        assertEquals(Integer.MAX_VALUE, new IntegerSum().reduceAll(List.of(Integer.MAX_VALUE, 5, -5)));
        assertEquals(Long.MAX_VALUE, new LongAverage().reduceAll(List.of(Long.MAX_VALUE, Long.MAX_VALUE)));
        assertEquals((byte) -1, new ByteBitwiseAND().reduceAll(List.of()));
        assertEquals(BigInteger.ONE, new BigIntegerMultiplication().reduceAll(List.of()));
        assertThrows(ArithmeticException.class, () -> new ShortSum().reduce(Short.MAX_VALUE, (short) 1));
        assertThrows(ArithmeticException.class, () -> new LongSubtraction().reduce(0L, Long.MIN_VALUE));
    }

    @Test
    void aMeanOfMeansCannotBeChained() {
        var means = new MapUnion<>(new DoubleAverage());
        assertThrows(UnsupportedOperationException.class, () -> means.reduce(Map.of("a", 1.0), Map.of("a", 2.0)));
    }

    @Test
    void aRejectedValueIsNamedAndLeavesNoTrace() {
        var accumulator = Reductions.parse("MapUnion(MapUnion(Together(n=Count(), low=Minimum())))").accumulator();
        accumulator.add("a", "b", 1);
        Map<String, Object> halfGood = new LinkedHashMap<>();
        halfGood.put("new", Map.of("b", 2));
        halfGood.put("a", Map.of("b", "two"));
        assertEquals(
                "Minimum() takes values that are ordered against 1, not \"two\" (String), at [\"a\"][\"b\"][\"low\"]",
                assertThrows(WrongValueException.class, () -> accumulator.add(halfGood)).getMessage());
        assertThrows(WrongValueException.class, () -> accumulator.add("other", 5));
        assertEquals(Map.of("a", Map.of("b", Map.of("n", 1L, "low", 1))), accumulator.result());
    }

    @Test
    void keysGivenApartMeanWhatTheirTupleDoes() {
        List<Object> values = List.of(2.0, 1, 0.0, -0.0, 3L, Long.MAX_VALUE, 1.5f, "a", BigDecimal.TEN, Double.NaN);
        Random random = new Random(1);
        for (String inner : List.of("Sum()", "LongSum()", "DoubleAverage()", "BigDecimalSum()", "Minimum()",
                "LongMaximum()", "DoubleMinimum()", "DoubleMaximum()", "Count()",
                "SkipNone(Variance())", "Quantiles(0.5)")) {
            for (int round = 0; round < 200; round++) {
                var reduction = Reductions.parseWide("MapUnion(MapUnion(" + inner + "))");
                var whole = reduction.accumulator();
                var apart = reduction.accumulator();
                var shared = new Reducible<>(Reductions.parseWide("MapUnion(" + inner + ")"));
                for (int i = 0; i < 5; i++) {
                    Object value = values.get(random.nextInt(values.size()));
                    String refusal = refusal(() -> whole.add(Tuple.of("a", "b", value)));
                    assertEquals(refusal, refusal(() -> apart.add("a", "b", value)));
                    assertEquals(refusal.replace("[\"a\"]", ""), refusal(() -> shared.add("b", value)));
                }
                assertEquals(whole.result(), apart.result(), inner);
                assertEquals(Objects.requireNonNullElse(((Map<?, ?>) whole.result()).get("a"), Map.of()),
                        shared.reduce(), inner);
            }
        }
    }

    private static String refusal(Runnable add) {
        try {
            add.run();
            return "";
        } catch (WrongValueException wrong) {
            return wrong.getMessage();
        }
    }

    @Test
    void valuesAndResultsAreNeverAliased() {
        for (String inner : List.of("SetUnion()", "SetIntersection()", "First()", "CollectionJoin()")) {
            var reduction = Reductions.parse("MapUnion(" + inner + ")");
            Set<Integer> value = new HashSet<>(Set.of(1));
            var source = reduction.accumulator().add("k", value);
            Object before = Copies.of(source.result());
            value.add(2);
            reduction.accumulator().merge(source).add("k", Set.of(3));
            ((Collection<?>) ((Map<?, ?>) source.result()).get("k")).clear();
            assertEquals(before, source.result(), inner);
        }
    }

    @Test
    void aUsersReduceMayChangeItsFirstArgument() {
        Reduction<TreeSet<String>> union = (first, second) -> {
            first.addAll(second);
            return first;
        };
        TreeSet<String> a = new TreeSet<>(Comparator.reverseOrder());
        a.add("a");
        var accumulator = union.accumulator().add(a);
        TreeSet<String> early = accumulator.result();
        accumulator.add(new TreeSet<>(Set.of("b")));
        assertEquals(List.of("b", "a"), new ArrayList<>(accumulator.result()));
        assertEquals(Set.of("a"), a);
        assertEquals(Set.of("a"), early);
    }

    @Test
    void mergeTakesItselfAndRefusesAStranger() {
        var joined = new ListJoin<Integer>().accumulator().add(List.of(1));
        assertEquals(List.of(1, 1), joined.merge(joined).result());
        assertThrows(IllegalArgumentException.class, () -> joined.merge(new ListUnion<Integer>().accumulator()));
    }

    @Test
    void collectorsKeepOrderAndWeight() {
        List<Integer> numbers = IntStream.range(0, 10_000).boxed().collect(Collectors.toList());
        assertEquals(numbers, numbers.parallelStream().map(List::of).collect(new ListJoin<Integer>().collector()));
        assertEquals(4999.5, numbers.parallelStream().collect(new Average().collector()));
        assertEquals(Map.of(3, 2L, 5, 1L), Stream.of("owl", "fox", "heron")
                .collect(new MapUnion<>(new Count()).collector(String::length, word -> word)));
    }

    @Test
    void anExecutorGivesTheSerialResultOrItsError() throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        try {
            List<List<Integer>> lists = IntStream.range(0, 50_000).mapToObj(List::of).collect(Collectors.toList());
            var join = new ListJoin<Integer>();
            assertEquals(join.reduceAll(lists), join.reduceAll(lists, pool));
            lists.set(30_000, null);
            assertThrows(WrongValueException.class, () -> join.reduceAll(lists, pool));
            assertThrows(EmptyException.class, () -> new First<>().reduceAll(List.of(), pool));
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void longInputsDoNotTakeQuadraticTime() {
        int n = 200_000;
        List<List<Integer>> lists = new ArrayList<>(Collections.nCopies(n, List.of(7)));
        lists.set(0, Collections.nCopies(n, 7));
        assertTimeoutPreemptively(Duration.ofMinutes(2), () -> {
            assertEquals(n, new ListIntersection<Integer>().reduceAll(lists).size());
            assertEquals(0, new ListDifference<Integer>().reduceAll(lists).size());
            assertEquals(n, IntStream.range(0, n).boxed().collect(new Largest<Integer>(n).collector()).size());
        });
    }
}
