package redlib;

import java.time.OffsetDateTime;
import java.util.Iterator;
import java.util.List;

/** Python's order of values, made total: numbers by exact value, text by code point, sequences item by item. */
final class Order {
    /** What {@link #compare} returns for values that have no order, such as a number and a string. */
    static final int NONE = Integer.MIN_VALUE;

    private Order() {}

    /** Returns -1, 0, 1 or {@link #NONE}. The zeros are equal, and NaN is above every number. */
    @SuppressWarnings("unchecked")
    static int compare(Object a, Object b) {
        if (a instanceof String && b instanceof String) {
            return compareText((String) a, (String) b);
        }
        if (Values.isNumber(a) && Values.isNumber(b)) {
            return compareNumbers(Values.number(a), Values.number(b));
        }
        if (a instanceof Tuple && b instanceof Tuple || a instanceof List && b instanceof List) {
            return compareItems(((Iterable<?>) a).iterator(), ((Iterable<?>) b).iterator());
        }
        if (a instanceof byte[] || b instanceof byte[] || a instanceof Character || b instanceof Character) {
            return compare(Keys.identity(a), Keys.identity(b));
        }
        if (a instanceof OffsetDateTime && b instanceof OffsetDateTime) {
            return Integer.signum(((OffsetDateTime) a).toInstant().compareTo(((OffsetDateTime) b).toInstant()));
        }
        try {
            return a instanceof Comparable && b != null ? Integer.signum(((Comparable<Object>) a).compareTo(b)) : NONE;
        } catch (ClassCastException unrelated) {
            return NONE;
        }
    }

    /** Tells whether the value is of a kind that has an order at all. */
    static boolean isOrdered(Object value) {
        return value instanceof Comparable || value instanceof Tuple || value instanceof List
                || value instanceof byte[];
    }

    private static int compareText(String a, String b) {
        for (int i = 0; i < a.length() && i < b.length();) {
            int point = a.codePointAt(i);
            if (point != b.codePointAt(i)) {
                return Integer.compare(point, b.codePointAt(i));
            }
            i += Character.charCount(point);
        }
        return Integer.compare(a.length(), b.length());
    }

    private static int compareNumbers(Number a, Number b) {
        if (Values.isLong(a) && Values.isLong(b)) {
            return Long.compare(a.longValue(), b.longValue());
        }
        // Only a float is infinite or NaN, and against those any other number can stand as 0.
        double floatA = Values.isFloat(a) ? a.doubleValue() : 0;
        double floatB = Values.isFloat(b) ? b.doubleValue() : 0;
        if (Values.isFloat(a) && Values.isFloat(b) || !Double.isFinite(floatA) || !Double.isFinite(floatB)) {
            return floatA == floatB ? 0 : Double.compare(floatA, floatB);
        }
        return Values.bigDecimal(a).compareTo(Values.bigDecimal(b));
    }

    private static int compareItems(Iterator<?> a, Iterator<?> b) {
        while (a.hasNext() && b.hasNext()) {
            Object first = a.next();
            Object second = b.next();
            int order = compare(first, second);
            if (order != 0 && (order != NONE || !Keys.equal(first, second))) {
                return order;
            }
        }
        return Boolean.compare(a.hasNext(), b.hasNext());
    }
}
