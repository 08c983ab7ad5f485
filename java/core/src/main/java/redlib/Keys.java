package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Python's equality, by which map keys and set members group.
 *
 * <p>Numbers are equal when their values are, whatever their classes: {@code 1}, {@code 1L}, {@code 1.0} and
 * {@code true} are one key, as are {@code 0.0} and {@code -0.0}, and all NaNs. A character equals its string, byte
 * arrays are equal by content and offset date-times by instant. Tuples, lists and sets apply all this to their items.
 * Anything else uses its own {@code equals}.
 */
public final class Keys {
    private Keys() {}

    /** Tells whether two values are one key. */
    public static boolean equal(Object a, Object b) {
        return a == b || Objects.equals(identity(a), identity(b));
    }

    /** Returns a hash code that equal keys share. */
    public static int hash(Object key) {
        Object identity = identity(key);
        // Long.hashCode folds the halves together, so two packed integers would often collide.
        return identity instanceof Long ? (int) ((Long) identity * 0x9E3779B97F4A7C15L >>> 32)
                : Objects.hashCode(identity);
    }

    /** Returns CBOR that is the same for equal keys and differs for others, and that decodes to an equal key. */
    public static byte[] encode(Object key) {
        return new Cbor.Writer().key(key).toBytes();
    }

    /** Returns a stand-in for the key, which {@code equals} the stand-in of every equal key and of no other. */
    static Object identity(Object key) {
        return key instanceof String || key instanceof Integer || key instanceof Tuple ? key : otherIdentity(key);
    }

    /** Returns an equal key that later changes to this one cannot reach. */
    static Object copy(Object key) {
        Object copy = Copies.of(key);
        return equal(copy, key) ? copy : key;
    }

    private static Object otherIdentity(Object key) {
        if (Values.isLong(key) || key instanceof Boolean) {
            return ofLong(Values.number(key).longValue());
        }
        if (Values.isFloat(key)) {
            return ofDouble(((Number) key).doubleValue());
        }
        if (key instanceof BigInteger || key instanceof BigDecimal) {
            return ofDecimal(Values.bigDecimal(key));
        }
        if (key instanceof Character) {
            return key.toString();
        }
        if (key instanceof byte[]) {
            return new Bytes((byte[]) key);
        }
        if (key instanceof List) {
            return new Tuple(((List<?>) key).toArray());
        }
        if (key instanceof Set) {
            Set<Object> members = new HashSet<>();
            for (Object member : (Set<?>) key) {
                members.add(identity(member));
            }
            return members;
        }
        return key instanceof OffsetDateTime ? ((OffsetDateTime) key).withOffsetSameInstant(ZoneOffset.UTC) : key;
    }

    private static Object ofLong(long value) {
        return (int) value == value ? (Object) (int) value : (Object) value;
    }

    private static Object ofDouble(double value) {
        return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63 ? ofLong((long) value) : (Object) value;
    }

    private static Object ofDecimal(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        boolean shortInteger = stripped.scale() <= 0 && stripped.precision() - (long) stripped.scale() < 20;
        if (shortInteger && stripped.toBigInteger().bitLength() < Long.SIZE) {
            return ofLong(stripped.longValue());
        }
        double nearest = stripped.doubleValue();
        return Double.isFinite(nearest) && new BigDecimal(nearest).compareTo(stripped) == 0 ? nearest : stripped;
    }
}
