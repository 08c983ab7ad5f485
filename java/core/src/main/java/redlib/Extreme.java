package redlib;

/** The state of a minimum or a maximum: the best value so far, or null. */
final class Extreme extends Numeric.State {
    private Object best;

    @Override
    void check(Numeric<?> owner, Object value) {
        if (best != null && Order.compare(value, best) == Order.NONE) {
            throw new WrongValueException(owner, "values that are ordered against " + Values.quote(best), value);
        }
    }

    @Override
    void add(Numeric<?> owner, Object value) {
        if (best == null || beats(value, isMaximum(owner) ? 1 : -1)) {
            best = Copies.of(value);
        }
    }

    // Most values lose, which changes nothing.
    @Override
    boolean tryAdd(Numeric<?> owner, double value) {
        return best instanceof Double && owner.kind() != Numeric.Kind.BIG_DECIMAL
                && (isMaximum(owner) ? value < (double) best : value > (double) best);
    }

    @Override
    boolean tryAdd(Numeric<?> owner, long value) {
        if (!(best instanceof Integer || best instanceof Long)) {
            return false;
        }
        long held = ((Number) best).longValue();
        return isMaximum(owner) ? value <= held : value >= held;
    }

    private static boolean isMaximum(Numeric<?> owner) {
        return owner.operation() == Numeric.Operation.MAXIMUM;
    }

    private boolean beats(Object value, int direction) {
        if (Values.isNaN(value) || Values.isNaN(best)) {
            return Values.isNaN(value);
        }
        int order = Order.compare(value, best);
        return (order == 0 ? Boolean.compare(isNegativeZero(best), isNegativeZero(value)) : order) == direction;
    }

    private static boolean isNegativeZero(Object value) {
        return Values.isFloat(value) && Double.compare(((Number) value).doubleValue(), -0.0) == 0;
    }

    @Override
    void merge(Numeric<?> owner, Numeric.State state) {
        Object value = ((Extreme) state).best;
        if (value != null) {
            check(owner, value);
            add(owner, value);
        }
    }

    @Override
    Object result(Numeric<?> owner) {
        if (best == null || owner.kind() == Numeric.Kind.ANY) {
            return Copies.of(best);
        }
        if (owner.kind().isInteger()) {
            return best instanceof Long ? best : Values.compact(Values.bigInteger(best));
        }
        if (owner.kind().isFloat() || Values.isFloat(best)) {
            return Values.number(best).doubleValue();
        }
        return Values.bigDecimal(best);
    }

    @Override
    Object save(Numeric<?> owner) {
        return result(owner);
    }

    @Override
    void load(Numeric<?> owner, Object saved) {
        Forms.require(saved == null || owner.acceptsSaved(saved), "a value of the reduction's kind");
        best = saved;
    }
}
