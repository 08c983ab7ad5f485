package redlib;

import java.util.Set;

/**
 * The first set's items that are found in all the others.
 *
 * @param <T> the items
 */
public final class SetIntersection<T> extends CollectionOperator<Set<T>> {
    /** Makes the reduction. */
    public SetIntersection() {
        super(Operation.INTERSECTION, Shape.SET);
    }
}
