package redlib;

import java.util.Set;

/**
 * The first set's items that are found in none of the others.
 *
 * @param <T> the items
 */
public final class SetDifference<T> extends CollectionOperator<Set<T>> {
    /** Makes the reduction. */
    public SetDifference() {
        super(Operation.DIFFERENCE, Shape.SET);
    }
}
