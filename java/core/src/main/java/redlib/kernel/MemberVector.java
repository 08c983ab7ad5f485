package redlib.kernel;

import java.util.Collections;

/** A batch of one-member sets. */
public final class MemberVector extends Vector {
    final KeyVector members;

    public MemberVector(KeyVector members) {
        this.members = members;
    }

    @Override
    Object get(int row) {
        return Collections.singleton(members.get(row));
    }

    @Override
    void grow(int rows) {
        members.grow(rows);
    }

    @Override
    void clear() {
        members.clear();
    }
}
