package redlib;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * A map whose keys group as {@link Keys} says, in the order first seen. It keeps the first of several equal keys.
 *
 * @param <V> the values
 */
final class KeyMap<V> extends AbstractMap<Object, V> {
    private final Map<Object, Entry<Object, V>> entries = new LinkedHashMap<>();

    /** Returns the key's entry, whose value may be set, or null. */
    Entry<Object, V> find(Object key) {
        return entries.get(Keys.identity(key));
    }

    /** Adds a key that is known to be absent. */
    void insert(Object key, V value) {
        Object kept = Keys.copy(key);
        entries.put(Keys.identity(kept), new SimpleEntry<>(kept, value));
    }

    @Override
    public V get(Object key) {
        Entry<Object, V> entry = find(key);
        return entry == null ? null : entry.getValue();
    }

    @Override
    public boolean containsKey(Object key) {
        return find(key) != null;
    }

    @Override
    public V put(Object key, V value) {
        Entry<Object, V> entry = find(key);
        if (entry != null) {
            return entry.setValue(value);
        }
        insert(key, value);
        return null;
    }

    @Override
    public V remove(Object key) {
        Entry<Object, V> entry = entries.remove(Keys.identity(key));
        return entry == null ? null : entry.getValue();
    }

    @Override
    public Set<Entry<Object, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<Object, V>> iterator() {
                return entries.values().iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }

            @Override
            public void clear() {
                entries.clear();
            }
        };
    }
}
