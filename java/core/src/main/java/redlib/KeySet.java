package redlib;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** A set whose members group as {@link Keys} says, in the order first seen. It copies what it keeps. */
final class KeySet extends AbstractSet<Object> {
    private final Map<Object, Object> byIdentity = new LinkedHashMap<>();

    @Override
    public boolean add(Object member) {
        if (contains(member)) {
            return false;
        }
        Object kept = Keys.copy(member);
        byIdentity.put(Keys.identity(kept), kept);
        return true;
    }

    @Override
    public boolean contains(Object member) {
        return byIdentity.containsKey(Keys.identity(member));
    }

    @Override
    public boolean remove(Object member) {
        return byIdentity.keySet().remove(Keys.identity(member));
    }

    @Override
    public Iterator<Object> iterator() {
        return byIdentity.values().iterator();
    }

    @Override
    public int size() {
        return byIdentity.size();
    }
}
