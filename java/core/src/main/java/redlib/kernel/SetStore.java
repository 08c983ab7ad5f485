package redlib.kernel;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** The sets of a {@code SetUnion}, for all slots at once: each member is an entry. */
final class SetStore extends KeyedStore {
    SetStore(Column column) {
        super(column);
    }

    @Override
    void add(int[] slots, Vector values, int from, int to) {
        find(slots, ((MemberVector) values).members, from, to);
    }

    @Override
    void merge(Store other, int[] slots, int count) {
        entries.findAll(((SetStore) other).entries, slots);
    }

    @Override
    long weight(int capacity) {
        return entries.weight();
    }

    @Override
    boolean load(int slot, Object saved) {
        for (Object member : (Set<?>) saved) {
            if (findLoaded(slot, member) == 0) {
                column.boxed().add(slot, Collections.singleton(member));
            }
        }
        return true;
    }

    @Override
    Object save(int slot) {
        Set<Object> members = new HashSet<>();
        for (int i = entries.start(slot), end = entries.start(slot + 1); i < end; i++) {
            members.add(keyOf(entries.inOrder(i)));
        }
        return members;
    }

    @Override
    boolean finish(int slot, Pickle out) {
        out.beginSet();
        for (int i = entries.start(slot), end = entries.start(slot + 1); i < end; i++) {
            writeKey(entries.inOrder(i), out);
        }
        out.endSet();
        return true;
    }
}
