package redlib.hadoop;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import redlib.Aggregation;
import redlib.Bytes;
import redlib.Count;
import redlib.Each;
import redlib.Numeric;
import redlib.SkipNone;
import redlib.Spread;
import redlib.Together;

/** The reduction's own states. Their weight is a generous estimate: too high a guess only flushes early. */
final class BoxedStates implements States {
    static final int STATE_BYTES = 160;
    private static final int ITEM_BYTES = 128;

    private final Installed installed;
    private final Aggregation<Object, Object, Object> reduction;
    private final List<Object> states = new ArrayList<>();
    private int parts;
    /** Those that may keep something of every value, as a set does. */
    private int growingParts;
    private long weight;

    BoxedStates(Installed installed) {
        this.installed = installed;
        reduction = installed.byKey;
        count(reduction);
    }

    @Override
    public void add(int slot, Object written) {
        Object value = installed.value(written);
        if (slot == states.size()) {
            states.add(reduction.start());
            weight += parts * (STATE_BYTES + contentBytes(value));
        }
        Object before = states.get(slot);
        Object after = reduction.add(before, value);
        // Most states change in place, and storing a reference costs a write barrier.
        if (after != before) {
            states.set(slot, after);
        }
        if (growingParts > 0) {
            weight += growingParts * bytes(value);
        }
    }

    @Override
    public Object get(int slot) {
        return states.get(slot);
    }

    @Override
    public long weight() {
        return weight;
    }

    private void count(Aggregation<?, ?, ?> part) {
        if (part instanceof Together) {
            ((Together<?>) part).parts().values().forEach(this::count);
        } else if (part instanceof Each) {
            ((Each) part).parts().forEach(this::count);
        } else if (part instanceof SkipNone) {
            count(((SkipNone<?, ?>) part).inner());
        } else {
            parts += part instanceof Spread ? 3 : 1;
            boolean fixed = part instanceof Numeric || part instanceof Count || part instanceof Spread;
            growingParts += fixed ? 0 : 1;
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
