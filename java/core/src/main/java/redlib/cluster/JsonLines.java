package redlib.cluster;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import redlib.Bytes;
import redlib.Tuple;

/** The lines of a part of {@code job.write}, in the format that docs/jobs.md defines. */
final class JsonLines {
    private static final int MOST_DECIMAL_BITS = 2000;

    private final StringBuilder out = new StringBuilder();

    private JsonLines() {}

    /** A line for each entry, in order. */
    static byte[] of(Map<?, ?> result) {
        JsonLines lines = new JsonLines();
        result.forEach((key, value) -> {
            lines.out.append("{\"key\": ");
            lines.write(key, true);
            lines.out.append(", \"value\": ");
            lines.write(value, false);
            lines.out.append("}\n");
        });
        return lines.out.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Python wants a key, and a member of a set, in its hashable form. */
    private void write(Object value, boolean hashable) {
        if (value instanceof String) {
            quote((String) value);
        } else if (value instanceof Map) {
            writeMap((Map<?, ?>) value);
        } else if (value instanceof Set) {
            tag(hashable ? "$frozenset" : "$set", () -> array((Set<?>) value, true));
        } else if (value instanceof Tuple || value instanceof List && hashable) {
            tag("$tuple", () -> array((Iterable<?>) value, hashable));
        } else if (value instanceof List) {
            array((List<?>) value, false);
        } else if (value instanceof Double || value instanceof Float) {
            writeFloat(((Number) value).doubleValue());
        } else if (value instanceof BigInteger && ((BigInteger) value).abs().bitLength() > MOST_DECIMAL_BITS) {
            tag("$hex", ((BigInteger) value).toString(16));
        } else if (value instanceof BigDecimal) {
            tag("$decimal", value.toString());
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else if (value instanceof Bytes) {
            tag("$bytes", Base64.getEncoder().encodeToString(((Bytes) value).toArray()));
        } else if (value instanceof LocalDate) {
            tag("$date", value.toString());
        } else if (value instanceof Temporal) {
            tag("$datetime", DateTimeFormatter.ISO_DATE_TIME.format((Temporal) value));
        } else {
            throw new IllegalArgumentException("job.write cannot write a " + value.getClass().getName() + " as JSON");
        }
    }

    private void writeFloat(double value) {
        if (Double.isFinite(value)) {
            out.append(value);
        } else {
            tag("$float", Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf");
        }
    }

    private void writeMap(Map<?, ?> map) {
        if (map.keySet().stream().allMatch(key -> key instanceof String && !((String) key).startsWith("$"))) {
            join('{', map.entrySet(), entry -> writeEntry(entry, ": "), '}');
        } else {
            tag("$map", () -> join('[', map.entrySet(), entry -> {
                out.append('[');
                writeEntry(entry, ", ");
                out.append(']');
            }, ']'));
        }
    }

    private void writeEntry(Map.Entry<?, ?> entry, String between) {
        write(entry.getKey(), true);
        out.append(between);
        write(entry.getValue(), false);
    }

    private void array(Iterable<?> items, boolean hashable) {
        join('[', items, item -> write(item, hashable), ']');
    }

    private <T> void join(char open, Iterable<T> items, Consumer<T> write, char close) {
        String separator = "";
        out.append(open);
        for (T item : items) {
            out.append(separator);
            write.accept(item);
            separator = ", ";
        }
        out.append(close);
    }

    private void tag(String name, String text) {
        tag(name, () -> quote(text));
    }

    private void tag(String name, Runnable content) {
        out.append("{\"").append(name).append("\": ");
        content.run();
        out.append('}');
    }

    private void quote(String text) {
        out.append('"');
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int point = text.codePointAt(at);
            if (point < ' ' || point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                out.append(String.format(Locale.ROOT, "\\u%04x", point));
            } else if (point == '"' || point == '\\') {
                out.append('\\').append((char) point);
            } else {
                out.appendCodePoint(point);
            }
        }
        out.append('"');
    }
}
