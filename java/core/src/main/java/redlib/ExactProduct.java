package redlib;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * The state of an integer or decimal product: partial products, each less than half as long as the one before.
 * Multiplying numbers of like size keeps a long product from taking quadratic time.
 */
final class ExactProduct extends Numeric.State {
    private final List<BigDecimal> factors = new ArrayList<>(2);
    /** The product of the decimal NaNs and infinities in Python's saved state, or 1. */
    private double nonFinite = 1;

    @Override
    void add(Numeric<?> owner, Object value) {
        BigDecimal factor = Values.bigDecimal(value);
        while (!factors.isEmpty() && length(factors.get(factors.size() - 1)) <= 2 * length(factor) + Long.SIZE) {
            factor = factor.multiply(factors.remove(factors.size() - 1));
        }
        factors.add(factor);
    }

    private static long length(BigDecimal factor) {
        return factor.unscaledValue().bitLength();
    }

    @Override
    void merge(Numeric<?> owner, Numeric.State other) {
        nonFinite *= ((ExactProduct) other).nonFinite;
        for (BigDecimal factor : ((ExactProduct) other).factors) {
            add(owner, factor);
        }
    }

    @Override
    Object result(Numeric<?> owner) {
        BigDecimal product = BigDecimal.ONE;
        for (int i = factors.size() - 1; i >= 0; i--) {
            product = product.multiply(factors.get(i));
        }
        if (nonFinite != 1) {
            return nonFinite * product.signum();
        }
        return owner.kind().isInteger() ? Values.compact(product.toBigInteger()) : product;
    }

    @Override
    Object save(Numeric<?> owner) {
        return result(owner);
    }

    @Override
    void load(Numeric<?> owner, Object saved) {
        Forms.require(owner.acceptsSaved(saved), "a number of the reduction's kind");
        if (saved instanceof Double) {
            nonFinite = (Double) saved;
        } else {
            add(owner, saved);
        }
    }
}
