package redlib.kernel;

/**
 * Numbers the entries of all the maps in a column, from 1. An entry is a slot of that column, its parent, with a key.
 * Each key is held once, however many maps have it. At the root there is one map, and a key's number is its entry's.
 */
final class MapEntries {
    private final KeyTable keys = new KeyTable();
    /** Each entry as an int: its parent above its key's number. Null at the root. */
    private final KeyTable pairs;
    private final KeyVector pairBatch = KeyVector.ofIntegers();

    // The entries in the order of their parents, and where each parent's start. Made for reading out.
    private int[] ordered = new int[0];
    private int[] starts = new int[0];

    MapEntries(boolean root) {
        pairs = root ? null : new KeyTable();
    }

    /** One more than the last entry. */
    int size() {
        return pairs == null ? keys.size() : pairs.size();
    }

    long weight() {
        return keys.weight() + (pairs == null ? 0 : pairs.weight());
    }

    KeyList keys() {
        return keys.keys;
    }

    int keyOf(int entry) {
        return pairs == null ? entry : (int) pairs.keys.words[2 * entry];
    }

    private int parentOf(int entry) {
        return pairs == null ? 0 : (int) (pairs.keys.words[2 * entry] >>> 32);
    }

    /** Sets the entry of each row, adding those that are new. */
    void find(int[] parents, KeyVector batch, int from, int to, int[] entries) {
        keys.find(batch, from, to, entries);
        if (pairs != null) {
            findPairs(parents, from, to, entries);
        }
    }

    /** Replaces each row's key number by its entry. */
    private void findPairs(int[] parents, int from, int to, int[] numbers) {
        pairBatch.setPairs(parents, numbers, from, to);
        pairs.find(pairBatch, from, to, numbers);
    }

    /** Gives our entry for each of another column's, whose slots are renumbered as given, adding the new ones. */
    int[] findAll(MapEntries other, int[] slotOf) {
        int[] keyOf = keys.findAll(other.keys);
        if (pairs == null) {
            return keyOf;
        }
        int[] found = new int[other.size()];
        int[] parents = new int[Vector.INITIAL_ROWS];
        int[] numbers = new int[Vector.INITIAL_ROWS];
        for (int first = 1; first < found.length; first += parents.length) {
            int rows = Math.min(parents.length, found.length - first);
            for (int row = 0; row < rows; row++) {
                parents[row] = slotOf[other.parentOf(first + row)];
                numbers[row] = keyOf[other.keyOf(first + row)];
            }
            findPairs(parents, 0, rows, numbers);
            System.arraycopy(numbers, 0, found, first, rows);
        }
        return found;
    }

    /** Where a parent's entries start for {@link #inOrder}, which is where those of the one before end. */
    int start(int parent) {
        if (ordered.length != size()) {
            sortByParent();
        }
        return starts[Math.min(parent, starts.length - 1)];
    }

    int inOrder(int position) {
        return ordered[position];
    }

    private void sortByParent() {
        int lastParent = 0;
        for (int entry = 1; entry < size(); entry++) {
            lastParent = Math.max(lastParent, parentOf(entry));
        }
        starts = new int[lastParent + 3];
        ordered = new int[size()];
        for (int entry = 1; entry < size(); entry++) {
            starts[parentOf(entry) + 2]++;
        }
        for (int i = 2; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
        for (int entry = 1; entry < size(); entry++) {
            ordered[starts[parentOf(entry) + 1]++] = entry;
        }
    }
}
