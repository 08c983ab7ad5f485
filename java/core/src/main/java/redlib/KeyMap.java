package redlib;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;

/**
 * A map whose keys group as {@link Keys} says, in the order first seen. It keeps a copy of the first of several equal
 * keys. Entries are positions in flat arrays, which saves two objects and two dependent loads for each.
 */
final class KeyMap extends AbstractMap<Object, Object> {
    private static final Object REMOVED = new Object();
    private static final int LONGEST_PROBE = 128;

    private Object[] keys = new Object[2];
    private Object[] values = new Object[2];
    private int[] hashes = new int[2];
    /** Open addressing, at most half full: an entry's position plus one, or 0. */
    private int[] slots = new int[4];
    /** Replaces the slots once many keys share a hash, since a HashMap then sorts them into a tree. */
    private Map<Object, Integer> crowded;
    private int used;
    private int size;

    /** Returns the key's position, or -1. Positions hold until the next insertion. */
    int find(Object key) {
        if (crowded != null) {
            return crowded.getOrDefault(Keys.identity(key), -1);
        }
        int hash = hash(key);
        for (int slot = hash;; slot++) {
            int at = slots[slot & slots.length - 1] - 1;
            if (at < 0 || keys[at] == key || hashes[at] == hash && Keys.equal(key, keys[at])) {
                return at;
            }
        }
    }

    Object keyAt(int position) {
        return keys[position];
    }

    Object valueAt(int position) {
        return values[position];
    }

    void setAt(int position, Object value) {
        values[position] = value;
    }

    /** Adds a key that is known to be absent. */
    void insert(Object key, Object value) {
        if (used == keys.length) {
            rebuild(size > used / 2 ? 2 * used : used);
        }
        keys[used] = Keys.copy(key);
        values[used] = value;
        hashes[used] = hash(key);
        size++;
        index(used++);
    }

    private static int hash(Object key) {
        int hash = key instanceof String ? key.hashCode() : Keys.hash(key);
        return (int) (hash * 0x9E3779B97F4A7C15L >>> 32);
    }

    private void index(int position) {
        if (crowded != null) {
            crowded.put(Keys.identity(keys[position]), position);
            return;
        }
        for (int slot = hashes[position], probes = 0; probes < LONGEST_PROBE; slot++, probes++) {
            if (slots[slot & slots.length - 1] == 0) {
                slots[slot & slots.length - 1] = position + 1;
                return;
            }
        }
        crowded = new HashMap<>();
        for (int at = next(0); at <= position; at = next(at + 1)) {
            index(at);
        }
    }

    /** Closes the gaps that removals left, and makes room for so many entries. */
    private void rebuild(int capacity) {
        int kept = 0;
        for (int at = next(0); at < used; at = next(at + 1), kept++) {
            keys[kept] = keys[at];
            values[kept] = values[at];
            hashes[kept] = hashes[at];
        }
        Arrays.fill(keys, kept, used, null);
        Arrays.fill(values, kept, used, null);
        keys = Arrays.copyOf(keys, capacity);
        values = Arrays.copyOf(values, capacity);
        hashes = Arrays.copyOf(hashes, capacity);
        // A second probe is a mispredicted branch, so a table that stays in the cache anyway is kept sparser.
        slots = new int[(capacity >= 32 && capacity <= 1024 ? 8 : 2) * capacity];
        crowded = null;
        for (used = 0; used < kept;) {
            index(used++);
        }
    }

    /** Returns the first position from this one on that holds an entry, or {@code used}. */
    private int next(int from) {
        int at = from;
        while (at < used && keys[at] == REMOVED) {
            at++;
        }
        return at;
    }

    private Object removeAt(int position) {
        Object value = values[position];
        if (crowded != null) {
            crowded.remove(Keys.identity(keys[position]));
        }
        keys[position] = REMOVED;
        values[position] = null;
        size--;
        return value;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(Object key) {
        return find(key) >= 0;
    }

    @Override
    public Object get(Object key) {
        int at = find(key);
        return at < 0 ? null : values[at];
    }

    @Override
    public Object put(Object key, Object value) {
        int at = find(key);
        if (at < 0) {
            insert(key, value);
            return null;
        }
        Object before = values[at];
        values[at] = value;
        return before;
    }

    @Override
    public Object remove(Object key) {
        int at = find(key);
        return at < 0 ? null : removeAt(at);
    }

    @Override
    public Set<Entry<Object, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<Object, Object>> iterator() {
                return new Cursor();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    private final class Cursor implements Iterator<Entry<Object, Object>> {
        private final Object[] keysAtStart = keys;
        private int current = -1;

        @Override
        public boolean hasNext() {
            return KeyMap.this.next(current + 1) < used;
        }

        @Override
        public Entry<Object, Object> next() {
            if (keys != keysAtStart) {
                throw new ConcurrentModificationException();
            }
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            current = KeyMap.this.next(current + 1);
            return new SimpleEntry<>(keys[current], values[current]) {
                private static final long serialVersionUID = 1L;

                @Override
                public Object setValue(Object value) {
                    put(getKey(), value);
                    return super.setValue(value);
                }
            };
        }

        @Override
        public void remove() {
            if (current < 0 || keys[current] == REMOVED) {
                throw new IllegalStateException();
            }
            removeAt(current);
        }
    }
}
