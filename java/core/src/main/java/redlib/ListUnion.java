package redlib;

import java.util.List;

/**
 * The items found in any list, in the order first seen and without repeats.
 *
 * @param <T> the items
 */
public final class ListUnion<T> extends CollectionOperator<List<T>> {
    /** Makes the reduction. */
    public ListUnion() {
        super(Operation.UNION, Shape.LIST);
    }
}
