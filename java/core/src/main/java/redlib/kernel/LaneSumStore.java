package redlib.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import redlib.ExactSum;
import redlib.Numeric;

/**
 * An exact sum of floats that have no key, spread over a lane for each row of a batch. A lane is two doubles, as in
 * {@link FloatSumStore}. No row waits for another, so the JIT adds a batch with vector instructions.
 */
final class LaneSumStore extends Store {
    static final int LEAST_ROWS = 256;

    private static final int LANES = Output.BATCH_ROWS;
    private static final double[] ZEROS = new double[LANES];

    private final boolean mean;
    private final double[] carried = new double[LANES];
    /** The high parts and the low parts. */
    private double[][] sums = new double[2][LANES];
    private double[][] next = new double[2][LANES];
    /** What the low parts could not hold. */
    private final ExactSum lost = new ExactSum();
    private long count;

    LaneSumStore(Column column, Numeric<?> reduction) {
        super(column);
        mean = reduction.operation() == Numeric.Operation.AVERAGE;
    }

    @Override
    void grow(int capacity) {
        // There is only slot 0.
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        for (int start = from; start < to; start += LANES) {
            int rows = Math.min(LANES, to - start);
            System.arraycopy(((DoubleVector) values).values, start, carried, 0, rows);
            Arrays.fill(carried, rows, LANES, 0);
            addAndCarry(sums[0], carried, next[0]);
            addAndCarry(sums[1], carried, next[1]);
            if (Arrays.equals(carried, ZEROS) || keepCarried()) {
                double[][] spare = sums;
                sums = next;
                next = spare;
                count += rows;
            } else {
                column.store(StoreKind.FLOAT_SUM).add(slots, values, start, start + rows);
            }
        }
    }

    /** Replaces each number by what its lane's sum lost of it. */
    private static void addAndCarry(double[] parts, double[] numbers, double[] into) {
        for (int lane = 0; lane < LANES; lane++) {
            double part = parts[lane];
            double number = numbers[lane];
            into[lane] = part + number;
            numbers[lane] = ExactSum.error(part, number, part + number);
        }
    }

    /** Fails only for an infinity, a NaN or an overflow. */
    private boolean keepCarried() {
        for (double number : carried) {
            if (!Double.isFinite(number)) {
                return false;
            }
        }
        for (double number : carried) {
            if (number != 0) {
                lost.add(number);
            }
        }
        return true;
    }

    @Override
    void merge(Store other, int[] slots, int slotCount) {
        if (other.mayHold(0)) {
            column.boxed().merge(0, other.state(0));
        }
    }

    @Override
    boolean mayHold(int slot) {
        return count > 0;
    }

    @Override
    Object save(int slot) {
        List<Object> form = new ArrayList<>(mean ? List.of(count) : List.of());
        for (double[] parts : sums) {
            for (double part : parts) {
                form.add(part);
            }
        }
        ExactSum rest = new ExactSum();
        rest.merge(lost);
        for (double term = rest.total(); term != 0; term = rest.total()) {
            form.add(term);
            rest.add(-term);
        }
        return column.reduction.save(column.reduction.load(form));
    }
}
