package redlib.kernel;

import redlib.Aggregation;

/**
 * One reduction's state for every slot. Values go to the {@link Store} that suits their vector, and what that cannot
 * hold goes to a boxed one. Nearly always there is a single store; otherwise the ordinary reduction merges them.
 */
final class Column {
    /** The slots of values that have no key above them. A store may notice this array, and keep to registers. */
    static final int[] ROOT = new int[Output.MAX_ROWS];

    final Aggregation<Object, Object, Object> reduction;
    /** Whether there is no map above, and so only slot 0. */
    final boolean isRoot;

    private final Store[] stores = new Store[StoreKind.values().length];
    private int capacity = 1;

    Column(Aggregation<?, ?, ?> reduction, boolean isRoot) {
        this.isRoot = isRoot;
        this.reduction = widened(reduction);
    }

    /** A job's reductions take and give plain values of any type. */
    @SuppressWarnings("unchecked")
    static Aggregation<Object, Object, Object> widened(Aggregation<?, ?, ?> reduction) {
        return (Aggregation<Object, Object, Object>) reduction;
    }

    void reserve(int slots) {
        if (slots > capacity) {
            capacity = Math.max(slots, 2 * capacity);
            for (Store store : stores) {
                if (store != null) {
                    store.grow(capacity);
                }
            }
        }
    }

    void add(int[] slots, Vector values, int from, int to) {
        StoreKind kind = StoreKind.of(reduction, values);
        boolean inLanes = kind == StoreKind.FLOAT_SUM && isRoot && to - from >= LaneSumStore.LEAST_ROWS;
        store(inLanes ? StoreKind.LANE_SUM : kind).add(slots, values, from, to);
    }

    /** Takes in the first {@code count} slots of a column that is of no further use, each into the slot given. */
    void merge(Column other, int[] slots, int count) {
        for (StoreKind kind : StoreKind.values()) {
            if (other.stores[kind.ordinal()] != null) {
                store(kind).merge(other.stores[kind.ordinal()], slots, count);
            }
        }
    }

    /** Takes in a saved form. */
    void load(int slot, Object saved) {
        for (Store store : stores) {
            if (store != null && store.load(slot, saved)) {
                return;
            }
        }
        boxed().merge(slot, reduction.load(saved));
    }

    Object save(int slot) {
        Store only = onlyStore(slot);
        return only != null ? only.save(slot) : reduction.save(state(slot));
    }

    void finish(int slot, Pickle out) {
        Store only = onlyStore(slot);
        if (only == null || !only.finish(slot, out)) {
            out.value(reduction.finish(state(slot)));
        }
    }

    long weight() {
        long weight = 0;
        for (Store store : stores) {
            weight += store == null ? 0 : store.weight(capacity);
        }
        return weight;
    }

    BoxedStore boxed() {
        return (BoxedStore) store(StoreKind.BOXED);
    }

    /** The one store that may hold something for a slot, or null if there are none or several. */
    Store onlyStore(int slot) {
        Store only = null;
        for (Store store : stores) {
            if (store != null && store.mayHold(slot)) {
                if (only != null) {
                    return null;
                }
                only = store;
            }
        }
        return only;
    }

    private Object state(int slot) {
        Object state = reduction.start();
        for (Store store : stores) {
            if (store != null && store.mayHold(slot)) {
                state = reduction.merge(state, store.state(slot));
            }
        }
        return state;
    }

    Store store(StoreKind kind) {
        if (stores[kind.ordinal()] == null) {
            stores[kind.ordinal()] = kind.create(this);
            stores[kind.ordinal()].grow(capacity);
        }
        return stores[kind.ordinal()];
    }
}
