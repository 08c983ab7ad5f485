package redlib;

import java.util.Collection;

/**
 * The first collection's items that are found in all the others.
 *
 * @param <T> the items
 */
public final class CollectionIntersection<T> extends CollectionOperator<Collection<T>> {
    /** Makes the reduction. */
    public CollectionIntersection() {
        super(Operation.INTERSECTION, Shape.COLLECTION);
    }
}
