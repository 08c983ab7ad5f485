package redlib;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReductionsTest {
    @Test
    void aSpecGivesAnEqualReduction() {
        var built = new MapUnion<>(new Together<Number>("p", new Quantiles(0.5, 1).withError(1e-5))
                .and("top", new Largest<>(3, -1)).and("v", new Variance(1)));
        String spec =
                "MapUnion(Together(p=Quantiles(0.5, 1.0, error=1e-05), top=Largest(3, by=-1), v=Variance(ddof=1)))";
        assertEquals(spec, built.toString());
        assertEquals(built, Reductions.parse(spec));
        assertEquals(built.hashCode(), Reductions.parse(spec).hashCode());
        assertEquals(new Largest<>(3), Reductions.parse(" Largest ( k = 3 , by=None, ) "));
        assertNotEquals(new FloatSum(), new DoubleSum());
    }

    @Test
    void onlyTheTypedClassesNarrow() {
        List<Integer> values = List.of(Integer.MAX_VALUE, 1);
        assertThrows(ArithmeticException.class, () -> Reductions.parse("IntegerSum()").reduceAll(values));
        assertEquals(1L << 31, Reductions.parseWide("IntegerSum()").reduceAll(values));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
        "MapUnion(Sum()|column 15", "Sum() x|column 7", "Nope()|no reduction is named Nope",
        "Tuple()|no reduction is named", "Numeric()|no reduction is named", "Sum(1)|no arguments",
        "MapUnion()|a reduction", "Largest(0)|1 or more", "Largest(1.5)|integer for k", "Each()|at least one",
        "Together(Sum())|a name", "Together(a=Sum(), a=Sum())|repeated", "Quantiles(2)|from 0 to 1",
        "Variance(dof=1)|dof", "Modular(1, 2)|no public constructor"})
    void aBadSpecIsExplained(String spec, String message) {
        String actual = assertThrows(IllegalArgumentException.class, () -> Reductions.parse(spec)).getMessage();
        assertTrue(actual.contains(message), actual);
    }

    @Test
    void nestingHasALimit() {
        String deepest = "MapUnion(".repeat(99) + "Sum()" + ")".repeat(99);
        assertEquals(deepest, Reductions.parse(deepest).toString());
        assertThrows(IllegalArgumentException.class, () -> Reductions.parse("SkipNone(" + deepest + ")"));
        assertThrows(IllegalArgumentException.class, () -> Reductions.parse("SkipNone(".repeat(1_000_000)));
    }

    @Test
    void usersReductionsAreFoundAndGetTheTypesTheyDeclare() {
        var gcd = Reductions.parseWide("MapUnion(Gcd())");
        assertTrue(gcd.commutative());
        byte[] saved = gcd.accumulator().add("a", 12L).toBytes();
        assertEquals(Map.of("a", BigInteger.valueOf(6)), gcd.accumulator(saved).add("a", 18L).result());

        var modular = Reductions.parse("Modular(7)");
        assertEquals("Modular(7)", modular.toString());
        assertEquals(2, modular.reduceAll(List.of(4L, 5L)));
        assertThrows(WrongValueException.class, () -> modular.reduceAll(List.of(1L << 40)));

        byte[] longest = new UsersReductions.Longest().accumulator().add("heron").toBytes();
        assertEquals(5, Reductions.parse("Longest()").accumulator(longest).add("owl").result());
    }
}
