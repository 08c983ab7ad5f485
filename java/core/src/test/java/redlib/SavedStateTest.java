package redlib;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedStateTest {
    private final Aggregation<Object, Object, Object> reduction = Reductions.parse(
            "MapUnion(Each(Average(), Variance(), Quantiles(0.5), SetDifference(), Largest(2), LongSubtraction()))");
    private final byte[] saved = reduction.accumulator().add("a", Tuple.of(0.1, 2, 3, List.of("x"), 5, 6)).toBytes();

    private void assertRefused(byte[] data, String message) {
        String actual = assertThrows(IllegalArgumentException.class, () -> reduction.accumulator(data)).getMessage();
        assertTrue(actual.contains(message), actual);
    }

    @Test
    void everyTruncationIsRefused() {
        for (int length = 0; length < saved.length; length++) {
            assertRefused(Arrays.copyOf(saved, length), "truncated");
        }
        assertRefused(Arrays.copyOf(saved, saved.length + 1), "trailing");
    }

    @Test
    void otherDataIsNamedForWhatItIs() {
        assertRefused(new Count().accumulator().toBytes(), "saved by Count()");
        assertRefused(Cbor.encode(List.of("redlib", 2, "?")), "newer version");
        assertRefused(Cbor.encode("some other file's content"), "not saved RedLib state");
        assertRefused(Cbor.encode(List.of("redlib", 1, reduction.toString(), List.of())), "expected a Map");
    }

    @Test
    void damageNeverRaisesAnotherKindOfException() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] damaged = saved.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                reduction.accumulator(damaged);
            } catch (IllegalArgumentException expected) {
                refused++;
            }
        }
        assertTrue(refused > 10_000);
    }

    @Test
    void nestingHasALimit() {
        byte[] deep = new byte[1_000_000];
        Arrays.fill(deep, (byte) 0x81);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> Cbor.decode(deep)).getMessage().contains("400"));
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        assertThrows(IllegalArgumentException.class, () -> Cbor.encode(cycle));
    }

    /** The examples are from appendix A of RFC 8949. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
        "1903e8|1000", "3903e7|-1000", "1bffffffffffffffff|18446744073709551615",
        "c349010000000000000000|-18446744073709551617", "f93e00|1.5", "f90001|5.960464477539063e-8", "f9fc00|-inf",
        "fa47c35000|100000.0", "62c3bc|\"\\xfc\"", "a201020304|{1: 2, 3: 4}"})
    void standardCborIsRead(String hex, String literal) {
        Object value = Literals.read(literal).get(0);
        assertEquals(value, Cbor.decode(Literals.hex(hex)));
        assertEquals(value, Cbor.decode(Cbor.encode(value)));
    }

    @ParameterizedTest
    @CsvSource({"9f01ff", "9b7fffffffffffffff", "7a7fffffff", "61ff", "63eda080", "c100", "f7", "d903ec6178"})
    void whatIsOutsideTheSubsetIsRefused(String hex) {
        assertThrows(IllegalArgumentException.class, () -> Cbor.decode(Literals.hex(hex)));
    }

    @Test
    void anIntegerKeyIsStillFoundAfterItComesBackAsALong() {
        MapUnion<Integer, Set<Integer>, Set<Integer>> index = new MapUnion<>(new SetUnion<>());
        assertTrue(index.accumulator(index.accumulator().add(1, Set.of(2)).toBytes()).result().get(1).contains(2));
    }

    @Test
    void aCharacterStillMatchesAfterItComesBackAsAString() {
        var letters = new MapUnion<>(new Maximum<>());
        byte[] data = letters.accumulator().add('a', 'z').toBytes();
        assertEquals(Map.of("a", "z"), letters.accumulator(data).add('a', 'y').result());
    }

    @Test
    void aKeyWrittenTwiceIsMerged() {
        Cbor.Writer writer = new Cbor.Writer().array(4).value("redlib").integer(1).value("MapUnion(Count())");
        writer.map(2).value(Double.NaN).integer(2).value(Double.NaN).integer(3);
        assertEquals(Map.of(Double.NaN, 5L), new MapUnion<>(new Count()).accumulator(writer.toBytes()).result());
    }

    @Test
    void keysHaveEqualBytesExactlyWhenTheyAreEqual() {
        List<List<Object>> groups = List.of(
                List.of(1, 1L, 1f, true, BigInteger.ONE, new BigDecimal("1.00")),
                List.of(0, -0.0),
                List.of(Double.NaN, Float.NaN, Double.longBitsToDouble(-1)),
                List.of(0x1p70, BigInteger.TWO.pow(70)),
                List.of(BigInteger.TEN.pow(30), new BigDecimal("1E+30")),
                List.of(1e30),
                List.of(new BigDecimal("1E+999999999")),
                List.of(new byte[] {49}, Bytes.of(new byte[] {49})),
                List.of("1", '1'),
                List.of(Tuple.of(1, Tuple.of(0.0)), Tuple.of(true, Tuple.of(-0.0))),
                List.of(new LinkedHashSet<>(List.of(1, "a")), new LinkedHashSet<>(List.of("a", 1.0))));
        for (List<Object> group : groups) {
            for (Object key : group) {
                assertArrayEquals(Keys.encode(group.get(0)), Keys.encode(key));
                assertEquals(Keys.hash(group.get(0)), Keys.hash(key));
                assertTrue(Keys.equal(key, Cbor.decode(Keys.encode(key))));
                groups.stream().filter(other -> other != group).forEach(other ->
                        assertFalse(Keys.equal(key, other.get(0))
                                || Arrays.equals(Keys.encode(key), Keys.encode(other.get(0)))));
            }
        }
    }
}
