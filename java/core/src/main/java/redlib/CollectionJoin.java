package redlib;

import java.util.Collection;

/**
 * All the items of all the collections, in order.
 *
 * @param <T> the items
 */
public final class CollectionJoin<T> extends CollectionOperator<Collection<T>> {
    /** Makes the reduction. */
    public CollectionJoin() {
        super(Operation.JOIN, Shape.COLLECTION);
    }
}
