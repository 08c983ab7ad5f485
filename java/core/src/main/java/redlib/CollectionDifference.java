package redlib;

import java.util.Collection;

/**
 * The first collection's items that are found in none of the others.
 *
 * @param <T> the items
 */
public final class CollectionDifference<T> extends CollectionOperator<Collection<T>> {
    /** Makes the reduction. */
    public CollectionDifference() {
        super(Operation.DIFFERENCE, Shape.COLLECTION);
    }
}
