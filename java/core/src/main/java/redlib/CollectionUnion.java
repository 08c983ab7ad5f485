package redlib;

import java.util.Collection;

/**
 * The items found in any collection, in the order first seen and without repeats.
 *
 * @param <T> the items
 */
public final class CollectionUnion<T> extends CollectionOperator<Collection<T>> {
    /** Makes the reduction. */
    public CollectionUnion() {
        super(Operation.UNION, Shape.COLLECTION);
    }
}
