package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * One operation on one kind of number: the single implementation behind {@link IntegerSum}, {@link DoubleAverage} and
 * the other typed names. The state is never narrowed; the result is, once.
 *
 * @param <T> the values and the result
 */
public class Numeric<T> extends BuiltIn<T, Numeric.State, T> {
    private static final int LARGEST_DECIMAL_EXPONENT = 10_000;

    private final Operation operation;
    private final Kind kind;
    /** The typed name that this stands for with Python's numbers, or null if this is that typed class. */
    private final String wideName;

    Numeric(Operation operation, Kind kind) {
        this(operation, kind, null);
    }

    private Numeric(Operation operation, Kind kind, String wideName) {
        super((operation == Operation.SUBTRACTION ? Traits.ORDERED : Traits.NONE)
                | (operation == Operation.AVERAGE ? Traits.LOSSY : Traits.NONE)
                | (kind == Kind.ANY ? Traits.CHECKS_STATE : Traits.NONE));
        this.operation = operation;
        this.kind = kind;
        this.wideName = wideName;
    }

    /** What is done with the values. */
    public enum Operation { SUM, SUBTRACTION, MULTIPLICATION, AVERAGE, MINIMUM, MAXIMUM, AND, OR, XOR }

    /** What goes in. {@code ANY} is for {@link Sum}, {@link Average}, {@link Minimum} and {@link Maximum}. */
    public enum Kind {
        BYTE(Byte.class), SHORT(Short.class), INTEGER(Integer.class), LONG(Long.class), BIG_INTEGER(BigInteger.class),
        FLOAT(Float.class), DOUBLE(Double.class), BIG_DECIMAL(BigDecimal.class), BOOLEAN(Boolean.class),
        ANY(Object.class);

        private final Class<?> type;

        Kind(Class<?> type) {
            this.type = type;
        }

        /** Tells whether this is Python's {@code int}. */
        public boolean isInteger() {
            return ordinal() <= BIG_INTEGER.ordinal();
        }

        /** Tells whether this is Python's {@code float}. */
        public boolean isFloat() {
            return this == FLOAT || this == DOUBLE;
        }
    }

    /** The running state of a numeric reduction. */
    public abstract static class State {
        State() {}

        /** Rejects a value that is of the right kind but does not go with those already here. */
        void check(Numeric<?> owner, Object value) {}

        abstract void add(Numeric<?> owner, Object value);

        /** See {@link Aggregation#tryAdd(Object, double)}. */
        boolean tryAdd(Numeric<?> owner, double value) {
            return false;
        }

        boolean tryAdd(Numeric<?> owner, long value) {
            return false;
        }

        abstract void merge(Numeric<?> owner, State other);

        /** Returns the result before it is narrowed, or null if there is none. */
        abstract Object result(Numeric<?> owner);

        abstract Object save(Numeric<?> owner);

        /** Fills a new state. */
        abstract void load(Numeric<?> owner, Object saved);
    }

    /** Returns the operation. */
    public final Operation operation() {
        return operation;
    }

    /** Returns the kind of value. */
    public final Kind kind() {
        return kind;
    }

    @Override
    public final State start() {
        if (operation == Operation.SUM || operation == Operation.AVERAGE) {
            return new Total();
        }
        if (operation == Operation.MINIMUM || operation == Operation.MAXIMUM) {
            return new Extreme();
        }
        if (operation == Operation.MULTIPLICATION) {
            return kind.isFloat() ? new FloatProduct() : new ExactProduct();
        }
        return operation == Operation.SUBTRACTION ? new Remainder() : new Bits(operation);
    }

    @Override
    final void check(State state, Object value) {
        if (!accepts(value)) {
            throw new WrongValueException(this, expected(), value);
        }
        if (value instanceof BigDecimal && !isExtreme()) {
            checkExponent(this, (BigDecimal) value);
        }
        if (kind == Kind.ANY && state != null) {
            state.check(this, value);
        }
    }

    /** Refuses a decimal whose exact sum with an ordinary one would take unbounded time and memory. */
    static void checkExponent(Fold<?, ?> reduction, BigDecimal value) {
        if (Math.abs((long) value.scale()) > LARGEST_DECIMAL_EXPONENT) {
            throw new WrongValueException(reduction, "decimal exponents up to " + LARGEST_DECIMAL_EXPONENT, value);
        }
    }

    final boolean accepts(Object value) {
        if (kind.isFloat()) {
            return Values.isFloat(value) || Values.isInteger(value);
        }
        if (kind == Kind.ANY) {
            return isExtreme() ? Order.isOrdered(value) : Values.isNumber(value);
        }
        if (kind == Kind.BOOLEAN) {
            return value instanceof Boolean;
        }
        return Values.isInteger(value) || kind == Kind.BIG_DECIMAL && value instanceof BigDecimal;
    }

    /** Tells whether a saved number can be this reduction's. Python saves a decimal NaN or infinity as a float. */
    final boolean acceptsSaved(Object value) {
        return accepts(value) || kind == Kind.BIG_DECIMAL && Values.isNonFinite(value);
    }

    private boolean isExtreme() {
        return operation == Operation.MINIMUM || operation == Operation.MAXIMUM;
    }

    private String expected() {
        if (kind == Kind.ANY) {
            return isExtreme() ? "an ordered value" : "a number";
        }
        if (kind == Kind.BOOLEAN) {
            return "a boolean";
        }
        return kind.isInteger() ? "an integer" : kind.isFloat() ? "a float or an integer" : "a decimal or an integer";
    }

    @Override
    public final boolean tryAdd(State state, double value) {
        return state.tryAdd(this, value);
    }

    @Override
    public final boolean tryAdd(State state, long value) {
        return state.tryAdd(this, value);
    }

    @Override
    final State addChecked(State state, Object value) {
        state.add(this, value);
        return state;
    }

    @Override
    public final State merge(State first, State second) {
        first.merge(this, second);
        return first;
    }

    @Override
    @SuppressWarnings("unchecked")
    public final T finish(State state) {
        Object result = state.result(this);
        if (result == null) {
            throw new EmptyException(this);
        }
        return (T) (wideName == null ? narrow(result) : result);
    }

    private Object narrow(Object result) {
        if (kind == Kind.FLOAT) {
            return ((Number) result).floatValue();
        }
        Object narrowed = kind.isInteger() ? Conversions.integerAs(kind.type, Values.bigInteger(result)) : result;
        if (!kind.type.isInstance(narrowed)) {
            throw new ArithmeticException("the result of " + this + " does not fit its type: " + Values.quote(result));
        }
        return narrowed;
    }

    /** Tells whether an exact result must be rounded straight to a float, since going by a double rounds twice. */
    final boolean roundsToFloat() {
        return kind == Kind.FLOAT && wideName == null;
    }

    @Override
    public final Object save(State state) {
        return state.save(this);
    }

    @Override
    public final State load(Object saved) {
        State state = start();
        state.load(this, saved);
        return state;
    }

    /** Returns the same reduction with Python's numbers as its results. */
    final Numeric<Object> widen() {
        return new Numeric<>(operation, kind, name());
    }

    @Override
    final String name() {
        return wideName == null ? super.name() : wideName;
    }
}
