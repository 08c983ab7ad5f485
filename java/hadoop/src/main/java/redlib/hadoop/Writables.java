package redlib.hadoop;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.util.ReflectionUtils;
import redlib.Bytes;
import redlib.Tuple;

/** Between Hadoop's Writables and the plain values that reductions take and give. */
final class Writables {
    /** A Writable that holds one plain value. */
    private static final class Scalar<W extends Writable> {
        final Class<W> writable;
        final Object sample;
        final Function<W, Object> get;
        final Function<Object, W> make;

        Scalar(Class<W> writable, Object sample, Function<W, Object> get, Function<Object, W> make) {
            this.writable = writable;
            this.sample = sample;
            this.get = get;
            this.make = make;
        }

        Object read(Object value) {
            return get.apply(writable.cast(value));
        }

        /** Integers go in any integer type and floats in either float type, but neither goes in the other. */
        boolean holds(Object value) {
            return isInteger(sample) ? isInteger(value) : isFloat(sample) ? isFloat(value)
                : sample.getClass().isInstance(value);
        }
    }

    private static final List<Scalar<?>> SCALARS = List.of(
        new Scalar<>(IntWritable.class, 1, IntWritable::get, n -> new IntWritable(big(n).intValueExact())),
        new Scalar<>(LongWritable.class, 1L, LongWritable::get, n -> new LongWritable(big(n).longValueExact())),
        new Scalar<>(DoubleWritable.class, 1.5, DoubleWritable::get,
            n -> new DoubleWritable(((Number) n).doubleValue())),
        new Scalar<>(Text.class, "text", Text::toString, text -> new Text((String) text)),
        new Scalar<>(FloatWritable.class, 1.5f, FloatWritable::get, n -> new FloatWritable(((Number) n).floatValue())),
        new Scalar<>(ShortWritable.class, (short) 1, ShortWritable::get,
            n -> new ShortWritable(big(n).shortValueExact())),
        new Scalar<>(ByteWritable.class, (byte) 1, ByteWritable::get, n -> new ByteWritable(big(n).byteValueExact())),
        new Scalar<>(VIntWritable.class, 1, VIntWritable::get, n -> new VIntWritable(big(n).intValueExact())),
        new Scalar<>(VLongWritable.class, 1L, VLongWritable::get, n -> new VLongWritable(big(n).longValueExact())),
        new Scalar<>(BooleanWritable.class, true, BooleanWritable::get, flag -> new BooleanWritable((Boolean) flag)),
        new Scalar<>(BytesWritable.class, Bytes.of(new byte[1]), bytes -> Bytes.of(bytes.copyBytes()),
            bytes -> new BytesWritable(((Bytes) bytes).toArray())));

    private Writables() {}

    /** A plain value that shares nothing with the Writable. One of the user's own stays itself, as a copy. */
    static Object toPlain(Object value, Configuration conf) {
        // The usual three are spared the search, since this runs for every value that a mapper writes.
        if (value instanceof IntWritable) {
            return ((IntWritable) value).get();
        }
        if (value instanceof LongWritable) {
            return ((LongWritable) value).get();
        }
        if (value instanceof DoubleWritable) {
            return ((DoubleWritable) value).get();
        }
        if (value == null || value instanceof NullWritable) {
            return null;
        }
        Scalar<?> scalar = scalarFor(value.getClass());
        return scalar != null ? scalar.read(value) : containerToPlain(value, conf);
    }

    private static Object containerToPlain(Object value, Configuration conf) {
        if (value instanceof ArrayWritable) {
            List<Object> items = new ArrayList<>();
            for (Writable item : ((ArrayWritable) value).get()) {
                items.add(toPlain(item, conf));
            }
            return items;
        }
        if (value instanceof Map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, item) -> entries.put(toPlain(key, conf), toPlain(item, conf)));
            return entries;
        }
        return WritableUtils.clone((Writable) value, conf);
    }

    /** A plain value such as a Writable of this class holds. */
    static Object sample(Class<?> type, Configuration conf) {
        Scalar<?> scalar = scalarFor(type);
        if (scalar != null || type == NullWritable.class) {
            return scalar != null ? scalar.sample : null;
        }
        if (ArrayWritable.class.isAssignableFrom(type)) {
            return List.of();
        }
        return Map.class.isAssignableFrom(type) ? Map.of() : ReflectionUtils.newInstance(type, conf);
    }

    /** Tells whether a result of this one's kind can be written as the type. */
    static boolean fits(Object result, Class<?> type) {
        if (type.isInstance(result) || type == Writable.class) {
            return true;
        }
        Scalar<?> scalar = scalarFor(type);
        if (scalar != null) {
            return scalar.holds(result) || type == Text.class && isUnbounded(result);
        }
        if (ArrayWritable.class.isAssignableFrom(type)) {
            return result instanceof Collection || result instanceof Tuple;
        }
        return result instanceof Map && Map.class.isAssignableFrom(type);
    }

    /**
     * The result as a Writable of the type.
     *
     * @throws ArithmeticException if it is an integer that is too large for the type
     */
    @SuppressWarnings("unchecked")
    static Writable toWritable(Object result, Class<?> type, Configuration conf) {
        if (!fits(result, type)) {
            throw new IllegalArgumentException("the result " + result + " cannot be written as " + type.getName());
        }
        if (result instanceof Writable || type == Writable.class) {
            return natural(result, conf);
        }
        Scalar<?> scalar = scalarFor(type);
        if (scalar != null) {
            try {
                return scalar.make.apply(type == Text.class ? result.toString() : result);
            } catch (ArithmeticException e) {
                throw new ArithmeticException("the result " + result + " does not fit in " + type.getSimpleName());
            }
        }
        if (result instanceof Map) {
            Map<Writable, Writable> map = (Map<Writable, Writable>) ReflectionUtils.newInstance(type, conf);
            ((Map<?, ?>) result).forEach((key, item) -> map.put(natural(key, conf), natural(item, conf)));
            return (Writable) map;
        }
        return toArray(result instanceof Tuple ? ((Tuple) result).toList() : (Collection<?>) result, type, conf);
    }

    /** A subclass says what its items are. A bare {@code ArrayWritable} gets the Writables that suit them. */
    private static Writable toArray(Collection<?> items, Class<?> type, Configuration conf) {
        if (type == ArrayWritable.class) {
            Writable[] written = items.stream().map(item -> natural(item, conf)).toArray(Writable[]::new);
            return new ArrayWritable(written.length > 0 ? written[0].getClass() : Text.class, written);
        }
        ArrayWritable array = (ArrayWritable) ReflectionUtils.newInstance(type, conf);
        array.set(items.stream().map(item -> toWritable(item, array.getValueClass(), conf)).toArray(Writable[]::new));
        return array;
    }

    /** The Writable for a value inside a map or an array, where the job names no type. */
    private static Writable natural(Object value, Configuration conf) {
        if (value == null || value instanceof Writable) {
            return value == null ? NullWritable.get() : (Writable) value;
        }
        for (Scalar<?> scalar : SCALARS) {
            if (scalar.sample.getClass() == value.getClass()) {
                return scalar.make.apply(value);
            }
        }
        if (isUnbounded(value)) {
            return new Text(value.toString());
        }
        return toWritable(value, value instanceof Map ? MapWritable.class : ListWritable.class, conf);
    }

    private static Scalar<?> scalarFor(Class<?> type) {
        for (Scalar<?> scalar : SCALARS) {
            if (scalar.writable.isAssignableFrom(type)) {
                return scalar;
            }
        }
        return null;
    }

    /** Hadoop has no Writable for these but Text. */
    private static boolean isUnbounded(Object value) {
        return value instanceof BigInteger || value instanceof BigDecimal;
    }

    private static boolean isInteger(Object value) {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
            || value instanceof BigInteger;
    }

    private static boolean isFloat(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    private static BigInteger big(Object integer) {
        return integer instanceof BigInteger ? (BigInteger) integer
            : BigInteger.valueOf(((Number) integer).longValue());
    }
}
