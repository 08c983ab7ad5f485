package redlib.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import redlib.ExactSum;
import redlib.Numeric;

/**
 * An exact sum of floats for each slot, and their count. The sum is two doubles, kept by error-free additions as in
 * {@link ExactSum}. What they cannot hold goes to the boxed store.
 */
final class FloatSumStore extends Store {
    /** A slot's numbers: the sum's high and low parts, and the count, which a double holds exactly up to 2^53. */
    private static final int NUMBERS = 3;

    private final boolean mean;
    private double[] sums = new double[0];

    FloatSumStore(Column column, Numeric<?> reduction) {
        super(column);
        mean = reduction.operation() == Numeric.Operation.AVERAGE;
    }

    @Override
    void grow(int capacity) {
        sums = Arrays.copyOf(sums, NUMBERS * capacity);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        double[] numbers = ((DoubleVector) values).values;
        double[] into = sums;
        for (int row = from; row < to; row++) {
            int at = NUMBERS * slots[row];
            if (addExactly(into, at, numbers[row])) {
                into[at + 2]++;
            } else {
                addWithSpill(slots[row], numbers[row]);
            }
        }
    }

    private static boolean addExactly(double[] into, int at, double number) {
        double high = into[at] + number;
        double carried = ExactSum.error(into[at], number, high);
        double low = into[at + 1] + carried;
        // Taking the larger term from a rounded sum is exact, so it gives the other only if nothing was lost.
        if (low - into[at + 1] != carried || low - carried != into[at + 1]) {
            return false;
        }
        into[at] = high;
        into[at + 1] = low;
        return true;
    }

    /** Makes room by giving up the low part, which the boxed store counts in the number's place. */
    private void addWithSpill(int slot, double number) {
        int at = NUMBERS * slot;
        double low = sums[at + 1];
        sums[at + 1] = 0;
        if (addExactly(sums, at, number)) {
            column.boxed().add(slot, low);
        } else {
            sums[at + 1] = low;
            column.boxed().add(slot, number);
        }
    }

    private void addSum(int slot, double high, double low, double count) {
        int at = NUMBERS * slot;
        double oldHigh = sums[at];
        double oldLow = sums[at + 1];
        if (addExactly(sums, at, high) && addExactly(sums, at, low)) {
            sums[at + 2] += count;
        } else {
            sums[at] = oldHigh;
            sums[at + 1] = oldLow;
            column.boxed().merge(slot, column.reduction.load(form(high, low, count)));
        }
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        double[] theirs = ((FloatSumStore) other).sums;
        for (int slot = 0; slot < count; slot++) {
            addSum(slots[slot], theirs[NUMBERS * slot], theirs[NUMBERS * slot + 1], theirs[NUMBERS * slot + 2]);
        }
    }

    @Override
    boolean mayHold(int slot) {
        return sums[NUMBERS * slot + 2] > 0;
    }

    @Override
    Object save(int slot) {
        return form(sums[NUMBERS * slot], sums[NUMBERS * slot + 1], sums[NUMBERS * slot + 2]);
    }

    private List<Object> form(double high, double low, double count) {
        List<Object> form = new ArrayList<>(NUMBERS);
        if (mean) {
            form.add((long) count);
        }
        form.add(high);
        if (low != 0) {
            form.add(low);
        }
        return form;
    }

    @Override
    boolean finish(int slot, Pickle out) {
        double high = sums[NUMBERS * slot];
        double low = sums[NUMBERS * slot + 1];
        if (!Double.isFinite(high + low)) {
            return false;
        }
        out.real(mean ? ExactSum.mean(high, low, (long) sums[NUMBERS * slot + 2]) : high + low);
        return true;
    }
}
