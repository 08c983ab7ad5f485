package redlib.hadoop;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.util.ReflectionUtils;
import redlib.Bytes;
import redlib.Cbor;
import redlib.Tuple;

/**
 * Values as bytes between the tasks of one job, with their Java types kept. Through {@link Cbor} an Integer comes back
 * as a Long, which would break a user's {@code Reduction<Integer>} and change the Writables in the job's output.
 */
final class JavaValues {
    private enum Tag {
        NULL, LONG, INTEGER, SHORT, BYTE, DOUBLE, FLOAT, BIG_INTEGER, CBOR, TUPLE, LIST, SET, MAP, WRITABLE, SERIALIZED
    }

    private static final Tag[] TAGS = Tag.values();
    private static final Map<Class<?>, Tag> TAG_OF_CLASS = Map.ofEntries(
        Map.entry(Long.class, Tag.LONG), Map.entry(Integer.class, Tag.INTEGER), Map.entry(Short.class, Tag.SHORT),
        Map.entry(Byte.class, Tag.BYTE), Map.entry(Double.class, Tag.DOUBLE), Map.entry(Float.class, Tag.FLOAT),
        Map.entry(BigInteger.class, Tag.BIG_INTEGER), Map.entry(String.class, Tag.CBOR),
        Map.entry(Boolean.class, Tag.CBOR), Map.entry(BigDecimal.class, Tag.CBOR), Map.entry(Bytes.class, Tag.CBOR),
        Map.entry(Tuple.class, Tag.TUPLE), Map.entry(ArrayList.class, Tag.LIST), Map.entry(HashSet.class, Tag.SET),
        Map.entry(LinkedHashSet.class, Tag.SET), Map.entry(HashMap.class, Tag.MAP),
        Map.entry(LinkedHashMap.class, Tag.MAP));

    private final DataOutputBuffer output = new DataOutputBuffer();
    private final DataInputBuffer input = new DataInputBuffer();
    private final Configuration conf;

    JavaValues(Configuration conf) {
        this.conf = conf;
    }

    byte[] encode(Object value) throws IOException {
        write(output.reset(), value);
        return Arrays.copyOf(output.getData(), output.getLength());
    }

    Object decode(byte[] data) throws IOException {
        input.reset(data, data.length);
        return read(input);
    }

    static Class<?> classNamed(String name, Configuration conf) {
        try {
            return conf.getClassByName(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(name + " is not in the job's jars", e);
        }
    }

    private static Tag tagOf(Object value) {
        Tag known = value == null ? Tag.NULL : TAG_OF_CLASS.get(value.getClass());
        if (known != null || value instanceof Writable) {
            return known != null ? known : Tag.WRITABLE;
        }
        Tag container = value instanceof Map ? Tag.MAP : value instanceof Set ? Tag.SET
            : value instanceof Collection ? Tag.LIST : null;
        // No code can tell one hidden collection class from another, but it may rely on having a TreeSet.
        boolean named = Modifier.isPublic(value.getClass().getModifiers());
        if (value instanceof Serializable && (named || container == null)) {
            return Tag.SERIALIZED;
        }
        if (container == null) {
            throw new IllegalArgumentException("a " + value.getClass().getName() + " cannot be shuffled: make it"
                + " Writable or Serializable, or have the reduction's save() give plain values");
        }
        return container;
    }

    private void write(DataOutput out, Object value) throws IOException {
        Tag tag = tagOf(value);
        out.writeByte(tag.ordinal());
        switch (tag) {
            case NULL:
                break;
            case LONG:
            case INTEGER:
            case SHORT:
            case BYTE:
                WritableUtils.writeVLong(out, ((Number) value).longValue());
                break;
            case DOUBLE:
            case FLOAT:
                out.writeDouble(((Number) value).doubleValue());
                break;
            case BIG_INTEGER:
                writeBytes(out, ((BigInteger) value).toByteArray());
                break;
            case CBOR:
                writeBytes(out, Cbor.encode(value));
                break;
            case MAP:
                writeItems(out, ((Map<?, ?>) value).keySet());
                writeItems(out, ((Map<?, ?>) value).values());
                break;
            case WRITABLE:
                Text.writeString(out, value.getClass().getName());
                ((Writable) value).write(out);
                break;
            case SERIALIZED:
                writeBytes(out, serialized(value));
                break;
            default:
                writeItems(out, tag == Tag.TUPLE ? ((Tuple) value).toList() : (Collection<?>) value);
        }
    }

    private Object read(DataInput in) throws IOException {
        switch (TAGS[in.readByte()]) {
            case NULL:
                return null;
            case LONG:
                return WritableUtils.readVLong(in);
            case INTEGER:
                return WritableUtils.readVInt(in);
            case SHORT:
                return (short) WritableUtils.readVInt(in);
            case BYTE:
                return (byte) WritableUtils.readVInt(in);
            case DOUBLE:
                return in.readDouble();
            case FLOAT:
                return (float) in.readDouble();
            case BIG_INTEGER:
                return new BigInteger(readBytes(in));
            case CBOR:
                return Cbor.decode(readBytes(in));
            case TUPLE:
                return Tuple.of(readItems(in).toArray());
            case LIST:
                return readItems(in);
            case SET:
                return new LinkedHashSet<>(readItems(in));
            case MAP:
                return zip(readItems(in), readItems(in));
            case WRITABLE:
                Writable writable = (Writable) ReflectionUtils.newInstance(classNamed(Text.readString(in), conf), conf);
                writable.readFields(in);
                return writable;
            default:
                return deserialized(readBytes(in));
        }
    }

    private void writeItems(DataOutput out, Collection<?> items) throws IOException {
        WritableUtils.writeVInt(out, items.size());
        for (Object item : items) {
            write(out, item);
        }
    }

    private List<Object> readItems(DataInput in) throws IOException {
        int count = WritableUtils.readVInt(in);
        List<Object> items = new ArrayList<>(count);
        while (items.size() < count) {
            items.add(read(in));
        }
        return items;
    }

    private static Map<Object, Object> zip(List<Object> keys, List<Object> values) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            map.put(keys.get(i), values.get(i));
        }
        return map;
    }

    static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        WritableUtils.writeVInt(out, bytes.length);
        out.write(bytes);
    }

    static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[WritableUtils.readVInt(in)];
        in.readFully(bytes);
        return bytes;
    }

    private static byte[] serialized(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    private Object deserialized(byte[] bytes) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                Class<?> found = conf.getClassByNameOrNull(type.getName());
                return found != null ? found : super.resolveClass(type);
            }
        }) {
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
