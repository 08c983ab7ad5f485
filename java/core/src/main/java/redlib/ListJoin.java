package redlib;

import java.util.List;

/**
 * All the items of all the lists, in order.
 *
 * @param <T> the items
 */
public final class ListJoin<T> extends CollectionOperator<List<T>> {
    /** Makes the reduction. */
    public ListJoin() {
        super(Operation.JOIN, Shape.LIST);
    }
}
