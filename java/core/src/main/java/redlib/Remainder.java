package redlib;

import java.math.BigDecimal;
import java.util.List;

/** The state of a subtraction: the first value, and the sum of all the others. */
final class Remainder extends Numeric.State {
    private Object first;
    private final Total rest = new Total();

    @Override
    void add(Numeric<?> owner, Object value) {
        if (first == null) {
            first = Values.number(value);
        } else {
            rest.addTerm(value);
        }
    }

    @Override
    void merge(Numeric<?> owner, Numeric.State state) {
        Remainder other = (Remainder) state;
        if (other.first != null) {
            add(owner, other.first);
            rest.merge(owner, other.rest);
        }
    }

    @Override
    Object result(Numeric<?> owner) {
        if (first == null) {
            return null;
        }
        Total difference = new Total();
        difference.addTerm(first);
        for (Object term : rest.terms(null)) {
            difference.addTerm(negate(term));
        }
        return difference.result(owner);
    }

    private static Object negate(Object term) {
        if (term instanceof Double) {
            return -(Double) term;
        }
        return term instanceof BigDecimal ? ((BigDecimal) term).negate() : Values.bigInteger(term).negate();
    }

    @Override
    Object save(Numeric<?> owner) {
        return first == null ? null : rest.terms(first);
    }

    @Override
    void load(Numeric<?> owner, Object saved) {
        if (saved != null) {
            List<?> form = Forms.list(saved, 1, Integer.MAX_VALUE);
            // The first value must pass the same checks as a term.
            new Total().loadTerms(owner, form.subList(0, 1));
            add(owner, form.get(0));
            rest.loadTerms(owner, form.subList(1, form.size()));
        }
    }
}
