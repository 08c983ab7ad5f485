package redlib;

import java.util.Set;

/**
 * The items found in any set.
 *
 * @param <T> the items
 */
public final class SetUnion<T> extends CollectionOperator<Set<T>> {
    /** Makes the reduction. */
    public SetUnion() {
        super(Operation.UNION, Shape.SET);
    }
}
