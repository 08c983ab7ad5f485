package redlib;

import java.math.BigInteger;
import java.util.List;

/** The state of a float product: {@code mantissa * 2^exponent}, kept apart so that only the result can overflow. */
final class FloatProduct extends Numeric.State {
    private double mantissa = 1;
    private long exponent;

    @Override
    void add(Numeric<?> owner, Object value) {
        if (value instanceof BigInteger) {
            int excess = Math.max(0, ((BigInteger) value).bitLength() - 1000);
            multiply(((BigInteger) value).shiftRight(excess).doubleValue(), excess);
        } else {
            multiply(Values.number(value).doubleValue(), 0);
        }
    }

    private void multiply(double factor, long scale) {
        // Scaling by a power of two is exact, and leaves zeros, infinities and NaN as they are.
        int ofFactor = Math.getExponent(factor);
        double product = mantissa * Math.scalb(factor, -ofFactor);
        int ofProduct = Math.getExponent(product);
        mantissa = Math.scalb(product, -ofProduct);
        exponent = product == 0 || !Double.isFinite(product) ? 0 : exponent + scale + ofFactor + ofProduct;
    }

    @Override
    void merge(Numeric<?> owner, Numeric.State other) {
        multiply(((FloatProduct) other).mantissa, ((FloatProduct) other).exponent);
    }

    @Override
    Object result(Numeric<?> owner) {
        return Math.scalb(mantissa, (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, exponent)));
    }

    @Override
    Object save(Numeric<?> owner) {
        return List.of(mantissa, exponent);
    }

    @Override
    void load(Numeric<?> owner, Object saved) {
        List<?> form = Forms.list(saved, 2, 2);
        multiply(Forms.as(Double.class, form.get(0)), Forms.as(Long.class, form.get(1)));
    }
}
