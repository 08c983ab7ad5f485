package redlib.kernel;

import java.util.Arrays;
import redlib.Aggregation;
import redlib.Largest;
import redlib.Numeric;
import redlib.Ranking;
import redlib.Tuple;

/**
 * The best few values, or the best tuple, for each slot. Values are ranked by a number first, and nearly all lose on
 * that alone, so only the others are boxed.
 */
final class RankStore extends BoxedStore {
    private final Aggregation<Object, Object, Object> ranking;
    private final double direction;

    /** For each slot, the score below which a value is sure to lose, or NaN. */
    private double[] bars = new double[0];

    RankStore(Column column, Aggregation<?, ?, ?> reduction) {
        super(column);
        ranking = Column.widened(reduction);
        boolean greatest = reduction instanceof Numeric
            ? ((Numeric<?>) reduction).operation() == Numeric.Operation.MAXIMUM : reduction instanceof Largest;
        direction = greatest ? 1 : -1;
    }

    /** Whether a reduction that keeps the best values ranks these by a number first. */
    static boolean takes(Aggregation<?, ?, ?> reduction, Vector values) {
        Vector leading = leading(reduction, values);
        return leading instanceof LongVector || leading instanceof DoubleVector;
    }

    private static Vector leading(Aggregation<?, ?, ?> reduction, Vector values) {
        if (!(values instanceof TupleVector)) {
            return values;
        }
        Vector[] items = ((TupleVector) values).items;
        return items[position(reduction, items.length)];
    }

    private static int position(Aggregation<?, ?, ?> reduction, int size) {
        Integer by = reduction instanceof Ranking ? ((Ranking<?>) reduction).by() : null;
        return by == null ? 0 : Math.floorMod(by, size);
    }

    @Override
    void grow(int capacity) {
        super.grow(capacity);
        int old = bars.length;
        bars = Arrays.copyOf(bars, capacity);
        Arrays.fill(bars, old, capacity, Double.NaN);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        Vector leading = leading(ranking, values);
        double[] floats = leading instanceof DoubleVector ? ((DoubleVector) leading).values : null;
        long[] ints = floats == null ? ((LongVector) leading).values : null;
        for (int row = from; row < to; row++) {
            // Rounding an int can only make a tie of it, and a tie or a NaN is left to the reduction.
            double score = direction * (floats != null ? floats[row] : ints[row]);
            if (!(score < bars[slots[row]])) {
                add(slots[row], values.get(row));
                bars[slots[row]] = bar(state(slots[row]));
            }
        }
    }

    private double bar(Object state) {
        Aggregation<?, ?, ?> reduction = ranking;
        Object worst = reduction instanceof Ranking
            ? ((Ranking<?>) reduction).toBeat((Ranking.State) state) : ranking.finish(state);
        if (worst instanceof Tuple) {
            worst = ((Tuple) worst).get(position(ranking, ((Tuple) worst).size()));
        }
        return worst == null ? Double.NaN : direction * ((Number) worst).doubleValue();
    }
}
