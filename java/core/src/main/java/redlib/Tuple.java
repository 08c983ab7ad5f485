package redlib;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Python's tuple: a fixed sequence of values, for compound keys and for {@link Each}.
 *
 * <p>Tuples are equal when their items are equal as {@linkplain Keys keys}, so {@code Tuple.of(1)} equals
 * {@code Tuple.of(1L)}.
 */
public final class Tuple implements Iterable<Object> {
    private final Object[] items;

    /** Takes the array over; the caller must not change it afterwards. */
    Tuple(Object[] items) {
        this.items = items;
    }

    /** Returns a tuple of the items, any of which may be null. */
    public static Tuple of(Object... items) {
        return new Tuple(Arrays.copyOf(items, items.length, Object[].class));
    }

    static Tuple join(Object first, Object second, Object third, Object[] more) {
        Object[] items = Arrays.copyOf(new Object[] {first, second, third}, 3 + more.length);
        System.arraycopy(more, 0, items, 3, more.length);
        return new Tuple(items);
    }

    /** Returns the number of items. */
    public int size() {
        return items.length;
    }

    /** Returns the item at a position, counting from 0. */
    public Object get(int position) {
        return items[position];
    }

    /** Returns the items as a list that cannot be changed. */
    public List<Object> toList() {
        return Collections.unmodifiableList(Arrays.asList(items));
    }

    /** Returns the items from a position on. */
    Tuple from(int position) {
        return new Tuple(Arrays.copyOfRange(items, position, items.length));
    }

    @Override
    public Iterator<Object> iterator() {
        return toList().iterator();
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Tuple) || ((Tuple) other).items.length != items.length) {
            return false;
        }
        for (int i = 0; i < items.length; i++) {
            if (!Keys.equal(items[i], ((Tuple) other).items[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = items.length;
        for (Object item : items) {
            // With the customary 31, a million pairs of small integers share 32,000 hashes.
            hash = hash * 0x9E3779B1 + Keys.hash(item);
        }
        return hash;
    }

    @Override
    public String toString() {
        String list = Arrays.toString(items);
        return "(" + list.substring(1, list.length() - 1) + (items.length == 1 ? ",)" : ")");
    }
}
