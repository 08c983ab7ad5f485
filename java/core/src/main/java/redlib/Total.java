package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** The state of a sum or an average: a count, and an exact sum for each sort of number seen. */
final class Total extends Numeric.State {
    private long count;
    private long integers;
    private BigInteger bigIntegers;
    private ExactSum floats;
    private BigDecimal decimals;

    @Override
    void check(Numeric<?> owner, Object value) {
        if (decimals != null && Values.isFloat(value) || floats != null && value instanceof BigDecimal) {
            String expected = decimals != null ? "decimals and integers" : "floats and integers";
            throw new WrongValueException(owner, "only " + expected + " once it has one of the former", value);
        }
    }

    @Override
    void add(Numeric<?> owner, Object value) {
        count++;
        addTerm(value);
    }

    @Override
    boolean tryAdd(Numeric<?> owner, double value) {
        // A decimal total has floats only if Python saved a NaN or an infinity in it.
        if (floats == null || owner.kind() == Numeric.Kind.BIG_DECIMAL || decimals != null) {
            return false;
        }
        floats.add(value);
        count++;
        return true;
    }

    @Override
    boolean tryAdd(Numeric<?> owner, long value) {
        addLong(value);
        count++;
        return true;
    }

    void addTerm(Object term) {
        if (Values.isFloat(term)) {
            floats().add(((Number) term).doubleValue());
        } else if (Values.isLong(term) || term instanceof Boolean) {
            addLong(Values.number(term).longValue());
        } else if (term instanceof BigInteger) {
            bigIntegers = bigIntegers == null ? (BigInteger) term : bigIntegers.add((BigInteger) term);
        } else if (term != null) {
            decimals = decimals == null ? (BigDecimal) term : decimals.add((BigDecimal) term);
        }
    }

    private void addLong(long value) {
        long sum = integers + value;
        if (((integers ^ sum) & (value ^ sum)) < 0) {
            addTerm(BigInteger.valueOf(integers));
            sum = value;
        }
        integers = sum;
    }

    private ExactSum floats() {
        if (floats == null) {
            floats = new ExactSum();
        }
        return floats;
    }

    @Override
    void merge(Numeric<?> owner, Numeric.State state) {
        Total other = (Total) state;
        if (decimals != null && other.hasFiniteFloats() || other.decimals != null && hasFiniteFloats()) {
            check(owner, decimals != null ? (Object) other.floats.total() : other.decimals);
        }
        count += other.count;
        addLong(other.integers);
        addTerm(other.bigIntegers);
        addTerm(other.decimals);
        if (other.floats != null) {
            floats().merge(other.floats);
        }
    }

    private boolean hasFiniteFloats() {
        return floats != null && floats.nonFinite() == 0;
    }

    @Override
    Object result(Numeric<?> owner) {
        boolean mean = owner.operation() == Numeric.Operation.AVERAGE;
        if (mean && count == 0) {
            return null;
        }
        long divisor = mean ? count : 1;
        if (owner.kind().isFloat() || floats != null) {
            return floatResult(divisor, owner.roundsToFloat());
        }
        if (owner.kind() == Numeric.Kind.BIG_DECIMAL || decimals != null) {
            BigDecimal sum = new BigDecimal(integerSum());
            sum = decimals == null ? sum : sum.add(decimals);
            return mean ? sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128) : sum;
        }
        if (mean && owner.kind() == Numeric.Kind.ANY) {
            return floatResult(divisor, false);
        }
        return bigIntegers == null ? (Number) (integers / divisor)
                : Values.compact(integerSum().divide(BigInteger.valueOf(divisor)));
    }

    private double floatResult(long divisor, boolean single) {
        ExactSum sum = floats;
        if (sum == null || integers != 0 || bigIntegers != null) {
            sum = new ExactSum();
            sum.add(integers);
            if (bigIntegers != null) {
                sum.add(bigIntegers);
            }
            if (floats != null) {
                sum.merge(floats);
            }
        }
        return single ? sum.over(divisor, true) : sum.mean(divisor);
    }

    private BigInteger integerSum() {
        return bigIntegers == null ? BigInteger.valueOf(integers) : bigIntegers.add(BigInteger.valueOf(integers));
    }

    @Override
    Object save(Numeric<?> owner) {
        if (owner.operation() == Numeric.Operation.AVERAGE) {
            return terms(count);
        }
        return owner.kind().isInteger() ? result(owner) : terms(null);
    }

    /** Returns numbers whose exact sum is the total, after {@code head} if there is one. */
    List<Object> terms(Object head) {
        List<Object> terms = new ArrayList<>(3);
        if (head != null) {
            terms.add(head);
        }
        if (integers != 0 || bigIntegers != null) {
            terms.add(Values.compact(integerSum()));
        }
        if (floats != null) {
            floats.appendTerms(terms);
        }
        if (decimals != null) {
            terms.add(decimals);
        }
        return terms;
    }

    @Override
    void load(Numeric<?> owner, Object saved) {
        if (owner.operation() == Numeric.Operation.AVERAGE) {
            List<?> form = Forms.list(saved, 1, Integer.MAX_VALUE);
            count = Forms.count(form.get(0));
            loadTerms(owner, form.subList(1, form.size()));
        } else {
            loadTerms(owner, owner.kind().isInteger() ? List.of(Forms.integer(saved)) : Forms.as(List.class, saved));
        }
    }

    void loadTerms(Numeric<?> owner, List<?> terms) {
        for (Object term : terms) {
            Forms.require(owner.acceptsSaved(term), "a number of the reduction's kind");
            if (term instanceof BigDecimal) {
                Numeric.checkExponent(owner, (BigDecimal) term);
            }
            addTerm(term);
        }
        if (decimals != null && hasFiniteFloats()) {
            // One decimal term makes the total a decimal.
            List<Object> parts = new ArrayList<>();
            floats.appendTerms(parts);
            floats = null;
            for (Object part : parts) {
                addTerm(Values.bigDecimal(part));
            }
        }
    }
}
