package redlib;

import java.util.List;

/**
 * The first list's items that are found in none of the others.
 *
 * @param <T> the items
 */
public final class ListDifference<T> extends CollectionOperator<List<T>> {
    /** Makes the reduction. */
    public ListDifference() {
        super(Operation.DIFFERENCE, Shape.LIST);
    }
}
