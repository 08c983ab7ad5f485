package redlib;

import java.util.AbstractSet;
import java.util.Iterator;

/** A set whose members group as {@link Keys} says, in the order first seen. It copies what it keeps. */
final class KeySet extends AbstractSet<Object> {
    private final KeyMap members = new KeyMap();

    @Override
    public boolean add(Object member) {
        return members.put(member, Boolean.TRUE) == null;
    }

    @Override
    public boolean contains(Object member) {
        return members.containsKey(member);
    }

    @Override
    public boolean remove(Object member) {
        return members.remove(member) != null;
    }

    @Override
    public Iterator<Object> iterator() {
        return members.keySet().iterator();
    }

    @Override
    public int size() {
        return members.size();
    }
}
