package redlib;

import java.util.List;

/**
 * The first list's items that are found in all the others.
 *
 * @param <T> the items
 */
public final class ListIntersection<T> extends CollectionOperator<List<T>> {
    /** Makes the reduction. */
    public ListIntersection() {
        super(Operation.INTERSECTION, Shape.LIST);
    }
}
