package redlib;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;

/** Fits a plain value, whose integers are all Longs, to the type that a user's reduction declares. */
final class Conversions {
    private static final Set<Class<?>> TARGETS = Set.of(Byte.class, Short.class, Integer.class, Long.class,
            BigInteger.class, Float.class, Double.class, BigDecimal.class, byte[].class);
    private static final ClassValue<Class<?>> VALUE_TYPES = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
            return declared(type, Aggregation.class.isAssignableFrom(type) ? "add" : "reduce", 1);
        }
    };
    private static final ClassValue<Class<?>> STATE_TYPES = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
            return declared(type, "merge", 0);
        }
    };

    private Conversions() {}

    /** Returns the class of the values, or Object if it is unknown, as for a lambda, or needs no conversion. */
    static Class<?> valueType(Fold<?, ?> fold) {
        return VALUE_TYPES.get(fold.getClass());
    }

    static Class<?> stateType(Aggregation<?, ?, ?> aggregation) {
        return STATE_TYPES.get(aggregation.getClass());
    }

    private static Class<?> declared(Class<?> type, String name, int parameter) {
        Class<?> found = Object.class;
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == 2 && !method.isBridge()) {
                if (found != Object.class || !TARGETS.contains(method.getParameterTypes()[parameter])) {
                    return Object.class;
                }
                found = method.getParameterTypes()[parameter];
            }
        }
        return found;
    }

    /** Returns the value as that type, or throws if it is of another kind or does not fit. */
    static Object convert(Object value, Class<?> type, Fold<?, ?> reduction) {
        if (value == null || type.isInstance(value)) {
            return value;
        }
        if (type == byte[].class && value instanceof Bytes) {
            return ((Bytes) value).toArray();
        }
        if ((type == Double.class || type == Float.class) && (Values.isFloat(value) || Values.isInteger(value))) {
            Number number = Values.number(value);
            return type == Double.class ? (Object) number.doubleValue() : (Object) number.floatValue();
        }
        Object converted = Values.isInteger(value) ? integerAs(type, Values.bigInteger(value)) : null;
        if (converted == null) {
            throw new WrongValueException(reduction, "what fits a " + type.getSimpleName(), value);
        }
        return converted;
    }

    /** Returns the integer as that type, or null if it does not fit. */
    static Object integerAs(Class<?> type, BigInteger value) {
        if (type == BigInteger.class || type == BigDecimal.class) {
            return type == BigInteger.class ? value : new BigDecimal(value);
        }
        if (type == Long.class && value.bitLength() < Long.SIZE) {
            return value.longValue();
        }
        if (type == Integer.class && value.bitLength() < Integer.SIZE) {
            return value.intValue();
        }
        if (type == Short.class && value.bitLength() < Short.SIZE) {
            return value.shortValue();
        }
        return type == Byte.class && value.bitLength() < Byte.SIZE ? value.byteValue() : null;
    }
}
