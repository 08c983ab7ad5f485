package redlib.kernel;

import java.util.Arrays;
import redlib.Numeric;

/**
 * The least or greatest int, or float, for each slot. Each value becomes a rank, a long that is lower the better the
 * value is, so one loop serves all four cases.
 */
final class ExtremeStore extends Store {
    private static final long EMPTY = Long.MAX_VALUE;
    private static final long NAN = Long.MIN_VALUE;

    private final boolean floats;
    private final boolean resultIsValue;
    /** All ones for a maximum, which turns the order around. */
    private final long reverse;
    private long[] ranks = new long[0];

    ExtremeStore(Column column, Numeric<?> reduction, boolean floats) {
        super(column);
        this.floats = floats;
        resultIsValue = floats || !reduction.kind().isFloat();
        reverse = reduction.operation() == Numeric.Operation.MAXIMUM ? -1 : 0;
    }

    @Override
    void grow(int capacity) {
        int old = ranks.length;
        ranks = Arrays.copyOf(ranks, capacity);
        Arrays.fill(ranks, old, capacity, EMPTY);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        long[] best = ranks;
        if (floats) {
            double[] numbers = ((DoubleVector) values).values;
            for (int row = from; row < to; row++) {
                double number = numbers[row];
                long rank = Double.isNaN(number) ? NAN : ordered(Double.doubleToRawLongBits(number)) ^ reverse;
                best[slots[row]] = lower(best[slots[row]], rank);
            }
            return;
        }
        long[] numbers = ((LongVector) values).values;
        for (int row = from; row < to; row++) {
            long rank = numbers[row] ^ reverse;
            if (rank == EMPTY) {
                column.boxed().add(slots[row], numbers[row]);
            }
            best[slots[row]] = lower(best[slots[row]], rank);
        }
    }

    /** Turns a double's bits into a long that orders as the double does, with -0.0 below 0.0, and back again. */
    private static long ordered(long bits) {
        return bits ^ bits >> 63 >>> 1;
    }

    /** Has no branch: with many keys, a mispredicted one would wait for a cache miss. */
    private static long lower(long a, long b) {
        long difference = a - b;
        long less = (difference ^ (a ^ b) & (difference ^ a)) >> 63;
        return b + (difference & less);
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        for (int slot = 0; slot < count; slot++) {
            ranks[slots[slot]] = lower(ranks[slots[slot]], ((ExtremeStore) other).ranks[slot]);
        }
    }

    @Override
    boolean mayHold(int slot) {
        return ranks[slot] != EMPTY;
    }

    @Override
    Object save(int slot) {
        return column.reduction.save(state(slot));
    }

    @Override
    Object state(int slot) {
        Object value = floats ? (Object) real(slot) : (Object) (ranks[slot] ^ reverse);
        return column.reduction.add(column.reduction.start(), value);
    }

    @Override
    boolean finish(int slot, Pickle out) {
        if (floats) {
            out.real(real(slot));
        } else if (resultIsValue) {
            out.integer(ranks[slot] ^ reverse);
        }
        return resultIsValue;
    }

    private double real(int slot) {
        return ranks[slot] == NAN ? Double.NaN : Double.longBitsToDouble(ordered(ranks[slot] ^ reverse));
    }
}
