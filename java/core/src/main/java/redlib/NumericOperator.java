package redlib;

/**
 * A numeric reduction that is also a binary operator, as all are but the averages.
 *
 * @param <T> the values and the result
 */
public abstract class NumericOperator<T> extends Numeric<T> implements Reduction<T> {
    NumericOperator(Operation operation, Kind kind) {
        super(operation, kind);
    }

    @Override
    public final T reduce(T first, T second) {
        return reduceTwo(first, second);
    }
}
