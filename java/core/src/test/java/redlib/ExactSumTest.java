package redlib;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

class ExactSumTest {
    private final Random random = new Random(1);

    @Test
    void totalsAndMeansAreTheNearestDoubles() {
        List<DoubleSupplier> kinds = List.of(
                () -> random.nextInt(2000) / 10.0 - 100,
                () -> Math.scalb(random.nextGaussian(), random.nextInt(120) - 60),
                () -> Math.scalb(random.nextGaussian(), random.nextInt(2080) - 1074),
                () -> Math.scalb((double) random.nextInt(4), 53 * random.nextInt(3)),
                () -> random.nextInt(9) * Double.MIN_VALUE);
        for (int round = 0; round < 3000; round++) {
            ExactSum[] halves = {new ExactSum(), new ExactSum()};
            BigDecimal exact = BigDecimal.ZERO;
            int count = 1 + random.nextInt(12);
            for (int i = 0; i < count; i++) {
                double value = kinds.get(round % kinds.size()).getAsDouble();
                halves[random.nextInt(2)].add(value);
                exact = exact.add(new BigDecimal(value));
            }
            halves[0].merge(halves[1]);
            assertNearest(exact, 1, halves[0].total());
            assertNearest(exact, count, halves[0].mean(count));
        }
    }

    /** Checks that no neighbour is closer to {@code sum / count}, and that a tie went to the even one. */
    private static void assertNearest(BigDecimal sum, long count, double result) {
        for (double neighbour : new double[] {Math.nextDown(result), Math.nextUp(result)}) {
            int order = distance(sum, count, result).compareTo(distance(sum, count, neighbour));
            assertTrue(order < 0 || order == 0 && (Double.doubleToLongBits(result) & 1) == 0, sum + " / " + count);
        }
    }

    private static BigDecimal distance(BigDecimal sum, long count, double candidate) {
        return new BigDecimal(candidate).multiply(BigDecimal.valueOf(count)).subtract(sum).abs();
    }

    @Test
    void integersAreNotRoundedOnTheWayIn() {
        ExactSum sum = new ExactSum();
        sum.add(Long.MAX_VALUE);
        sum.add(Long.MIN_VALUE);
        sum.add(BigInteger.TEN.pow(400).add(BigInteger.TEN));
        sum.add(BigInteger.TEN.pow(400).negate());
        assertEquals(9, sum.total());
    }

    @Test
    void carriesKeepAHugeSumExact() {
        ExactSum sum = new ExactSum();
        for (double value : new double[] {0x1p200, 0x1p100, -Math.nextDown(1.0), -0x1p200, -0x1p100}) {
            sum.add(value);
        }
        for (int doubling = 1; doubling <= 60; doubling++) {
            sum.merge(sum);
            assertEquals(Math.scalb(-Math.nextDown(1.0), doubling), sum.total());
        }
    }

    @Test
    void aSumNearTheEndOfTheRangeStaysExact() {
        ExactSum sum = new ExactSum();
        for (double value : new double[] {Double.MAX_VALUE, 0x1p969, 1, 0x1p969, 1, -Double.MAX_VALUE, -0x1p970}) {
            sum.add(value);
        }
        assertEquals(2, sum.total());
    }

    @Test
    void aFloatResultIsRoundedOnceAndNotByWayOfADouble() {
        assertEquals(Math.nextUp(1f), new FloatSum().reduceAll(List.of(1f, 0x1p-24f, 0x1p-80f)));
        assertEquals(Float.POSITIVE_INFINITY, new FloatSum().reduce(Float.MAX_VALUE, Float.MAX_VALUE));
    }
}
