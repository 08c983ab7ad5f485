package redlib.hadoop;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import redlib.Aggregation;
import redlib.Count;
import redlib.Numeric;

/** Counts, or sums of integers, in one array: an object for each key costs a cache miss and the collector's time. */
final class IntegerTotals implements States {
    private final Aggregation<Object, Object, Object> reduction;
    private final boolean counts;
    /** What was taken out of a total to keep it from overflowing. */
    private final Map<Integer, BigInteger> carried = new HashMap<>();
    private long[] totals = new long[1 << 10];

    IntegerTotals(Installed installed) {
        reduction = installed.byKey;
        counts = Count.class.isInstance(reduction);
    }

    static boolean suit(Installed installed) {
        Object reduction = installed.byKey;
        boolean sums = reduction instanceof Numeric && ((Numeric<?>) reduction).operation() == Numeric.Operation.SUM;
        boolean integers = installed.valueClass == IntWritable.class || installed.valueClass == LongWritable.class;
        return integers && (sums || reduction instanceof Count);
    }

    @Override
    public void add(int slot, Object written) {
        if (slot == totals.length) {
            totals = Arrays.copyOf(totals, 2 * slot);
        }
        long value = counts ? 1 : written instanceof IntWritable ? ((IntWritable) written).get()
            : ((LongWritable) written).get();
        try {
            totals[slot] = Math.addExact(totals[slot], value);
        } catch (ArithmeticException overflow) {
            carried.merge(slot, BigInteger.valueOf(totals[slot]), BigInteger::add);
            totals[slot] = value;
        }
    }

    @Override
    public Object get(int slot) {
        if (counts) {
            return reduction.load(totals[slot]);
        }
        Object state = reduction.add(reduction.start(), totals[slot]);
        return carried.isEmpty() ? state : reduction.add(state, carried.getOrDefault(slot, BigInteger.ZERO));
    }

    @Override
    public long weight() {
        return (long) Long.BYTES * totals.length + (long) BoxedStates.STATE_BYTES * carried.size();
    }
}
