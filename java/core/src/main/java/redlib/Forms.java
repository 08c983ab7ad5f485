package redlib;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** Checks the shape of a saved form while a state is loaded from it. */
final class Forms {
    private Forms() {}

    static void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException("damaged saved state: expected " + expected);
        }
    }

    static <T> T as(Class<T> type, Object form) {
        if (!type.isInstance(form)) {
            require(false, "a " + type.getSimpleName());
        }
        return type.cast(form);
    }

    static List<?> list(Object form, int least, int most) {
        List<?> items = as(List.class, form);
        require(items.size() >= least && items.size() <= most, "an array of another length");
        return items;
    }

    static Map<?, ?> map(Object form) {
        return as(Map.class, form);
    }

    static BigInteger integer(Object form) {
        require(Values.isInteger(form), "an integer");
        return Values.bigInteger(form);
    }

    static long count(Object form) {
        require(Values.isLong(form) && ((Number) form).longValue() >= 0, "a count");
        return ((Number) form).longValue();
    }
}
