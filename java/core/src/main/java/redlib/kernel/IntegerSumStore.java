package redlib.kernel;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import redlib.ExactSum;
import redlib.Numeric;

/** A sum of ints for each slot, and their count for a mean. What overflows a total is counted apart. */
final class IntegerSumStore extends Store {
    private static final long SMALL = (1L << 62) / Output.MAX_ROWS;

    private final Numeric.Kind kind;
    private final CountStore counts;
    private long[] totals = new long[0];
    /** How many times 2^64 each total is short of the truth. Null until one has overflowed. */
    private long[] wraps;

    IntegerSumStore(Column column, Numeric<?> reduction) {
        super(column);
        kind = reduction.kind();
        counts = reduction.operation() == Numeric.Operation.AVERAGE ? new CountStore(column) : null;
    }

    @Override
    void grow(int capacity) {
        totals = Arrays.copyOf(totals, capacity);
        if (wraps != null) {
            wraps = Arrays.copyOf(wraps, capacity);
        }
        if (counts != null) {
            counts.grow(capacity);
        }
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        long[] numbers = ((LongVector) values).values;
        if (slots != Column.ROOT || !addToRoot(numbers, from, to)) {
            add(slots, numbers, from, to);
        }
        if (counts != null) {
            counts.add(slots, values, from, to);
        }
    }

    /** Adds a batch at once, if its numbers are too small for their sum to overflow. */
    private boolean addToRoot(long[] numbers, int from, int to) {
        long sum = -SMALL * (to - from);
        long bits = 0;
        for (int row = from; row < to; row++) {
            long raised = numbers[row] + SMALL;
            sum += raised;
            bits |= raised;
        }
        if (bits < 0 || bits >= 2 * SMALL) {
            return false;
        }
        add(Column.ROOT, new long[] {sum}, 0, 1);
        return true;
    }

    private void add(int[] slots, long[] numbers, int from, int to) {
        long[] into = totals;
        for (int row = from; row < to; row++) {
            int slot = slots[row];
            long total = into[slot];
            long sum = total + numbers[row];
            if (((total ^ sum) & (numbers[row] ^ sum)) < 0) {
                wrap(slot, Long.signum(numbers[row]));
            }
            into[slot] = sum;
        }
    }

    private void wrap(int slot, long times) {
        if (wraps == null) {
            wraps = new long[totals.length];
        }
        wraps[slot] += times;
    }

    private boolean hasWrapped(int slot) {
        return wraps != null && wraps[slot] != 0;
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        IntegerSumStore theirs = (IntegerSumStore) other;
        add(slots, theirs.totals, 0, count);
        for (int slot = 0; theirs.wraps != null && slot < count; slot++) {
            wrap(slots[slot], theirs.wraps[slot]);
        }
        if (counts != null) {
            counts.merge(theirs.counts, slots, count);
        }
    }

    @Override
    boolean mayHold(int slot) {
        return counts == null || counts.get(slot) > 0;
    }

    @Override
    Object save(int slot) {
        Object total = totals[slot];
        if (hasWrapped(slot)) {
            total = BigInteger.valueOf(wraps[slot]).shiftLeft(Long.SIZE).add(BigInteger.valueOf(totals[slot]));
        }
        if (counts != null) {
            return List.of(counts.get(slot), total);
        }
        return kind.isInteger() ? total : List.of(total);
    }

    @Override
    boolean finish(int slot, Pickle out) {
        long total = totals[slot];
        if (hasWrapped(slot)) {
            return false;
        } else if (counts == null && kind.isFloat()) {
            out.real(total);
        } else if (counts == null) {
            out.integer(total);
        } else if (kind.isInteger()) {
            out.integer(total / counts.get(slot));
        } else {
            out.real(ExactSum.mean(total & ~0xFFFFFFFFL, total & 0xFFFFFFFFL, counts.get(slot)));
        }
        return true;
    }
}
