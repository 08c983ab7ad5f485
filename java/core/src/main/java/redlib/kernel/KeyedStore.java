package redlib.kernel;

import redlib.Tuple;
import redlib.runtime.Memory;

/** A store in which each slot has keys of its own: a map's, or a set's members. */
abstract class KeyedStore extends Store {
    final MapEntries entries = new MapEntries(column.isRoot);

    private int[] found = new int[0];

    private Pickle pickle;
    /** For each key, its place in that pickle's memo once it has been written, or 0. */
    private int[] memos;

    private KeyVector loadedKey;
    private Memory loadedText;
    private Object firstKey;

    KeyedStore(Column column) {
        super(column);
    }

    @Override
    final void grow(int capacity) {
        // Entries take room, and their slot none.
    }

    /** The entry of each row, with those added that are new. */
    final int[] find(int[] slots, KeyVector batch, int from, int to) {
        if (found.length < to) {
            found = new int[Math.max(to, 2 * found.length)];
        }
        entries.find(slots, batch, from, to, found);
        return found;
    }

    /** The entry for a key that comes from Python, or 0 if it has to go to the boxed store. */
    final int findLoaded(int slot, Object key) {
        if (loadedKey == null) {
            loadedText = new Memory();
            loadedKey = KeyVector.ofAny(loadedText);
            firstKey = entries.keys().size() > 1 ? entries.keys().value(1) : null;
        }
        loadedKey.clear();
        loadedText.release(0);
        boolean fits = isDistinctOrSame(key, firstKey) && loadedKey.setValue(0, key);
        return fits ? find(new int[] {slot}, loadedKey, 0, 1)[0] : 0;
    }

    /**
     * Whether the table can tell this key from its own as Python would. It takes 1, 1.0 and True for three keys, so a
     * number must have the type that the mapper's keys have in that place.
     */
    private static boolean isDistinctOrSame(Object key, Object known) {
        if (key instanceof Tuple && known instanceof Tuple && ((Tuple) key).size() == ((Tuple) known).size()) {
            for (int i = 0; i < ((Tuple) key).size(); i++) {
                if (!isDistinctOrSame(((Tuple) key).get(i), ((Tuple) known).get(i))) {
                    return false;
                }
            }
            return true;
        }
        return key == null || key instanceof String || known != null && key.getClass() == known.getClass()
            && !(key instanceof Tuple);
    }

    final Object keyOf(int entry) {
        return entries.keys().value(entries.keyOf(entry));
    }

    /** Python makes and hashes a key once, however many inner maps hold it. */
    final void writeKey(int entry, Pickle out) {
        int key = entries.keyOf(entry);
        if (column.isRoot) {
            entries.keys().write(key, out);
            return;
        }
        if (out != pickle) {
            pickle = out;
            memos = new int[entries.keys().size()];
        }
        if (memos[key] == 0) {
            entries.keys().write(key, out);
            memos[key] = out.remember();
        } else {
            out.recall(memos[key]);
        }
    }
}
