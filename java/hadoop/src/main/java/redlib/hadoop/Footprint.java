package redlib.hadoop;

import java.util.Collection;
import java.util.Map;
import redlib.Aggregation;
import redlib.Bytes;
import redlib.Count;
import redlib.Each;
import redlib.Numeric;
import redlib.SkipNone;
import redlib.Spread;
import redlib.Together;

/** A generous estimate of the memory that a reduction's states take. Too high a guess costs only an early flush. */
final class Footprint {
    private static final int STATE_BYTES = 160;
    private static final int ITEM_BYTES = 128;

    /** Whether a state may keep something of every value, as a set does. */
    final boolean grows;

    private int states;
    private int growingStates;

    Footprint(Aggregation<?, ?, ?> reduction) {
        count(reduction);
        grows = growingStates > 0;
    }

    /** The bytes that adding a value may cost. */
    long ofAdding(Object value, boolean newKey) {
        return (newKey ? states * (STATE_BYTES + contentBytes(value)) : 0) + growingStates * bytes(value);
    }

    private void count(Aggregation<?, ?, ?> reduction) {
        if (reduction instanceof Together) {
            ((Together<?>) reduction).parts().values().forEach(this::count);
        } else if (reduction instanceof Each) {
            ((Each) reduction).parts().forEach(this::count);
        } else if (reduction instanceof SkipNone) {
            count(((SkipNone<?, ?>) reduction).inner());
        } else {
            states += reduction instanceof Spread ? 3 : 1;
            boolean fixed = reduction instanceof Numeric || reduction instanceof Count || reduction instanceof Spread;
            growingStates += fixed ? 0 : 1;
        }
    }

    private static long bytes(Object value) {
        return ITEM_BYTES + contentBytes(value);
    }

    private static long contentBytes(Object value) {
        if (value instanceof String) {
            return 2L * ((String) value).length();
        }
        if (value instanceof Bytes) {
            return ((Bytes) value).toArray().length;
        }
        if (value instanceof Map) {
            return contentBytes(((Map<?, ?>) value).keySet()) + contentBytes(((Map<?, ?>) value).values());
        }
        long total = 0;
        if (value instanceof Collection) {
            for (Object item : (Collection<?>) value) {
                total += bytes(item);
            }
        }
        return total;
    }
}
