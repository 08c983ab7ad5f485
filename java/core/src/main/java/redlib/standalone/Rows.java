package redlib.standalone;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redlib.Tuple;
import redlib.runtime.Formats;
import redlib.runtime.Memory;
import redlib.runtime.Texts;
import redlib.runtime.Unusual;
import redlib.runtime.View;

/** Lays a result out as {@code redlib run} does: a cell for each level of keys, then the value or its parts. */
public final class Rows {
    /** Takes the rows. */
    @FunctionalInterface
    public interface Sink {
        void accept(String row) throws IOException;
    }

    private static final ThreadLocal<Memory> MEMORY = ThreadLocal.withInitial(Memory::new);
    private static final Comparator<Object> ORDER = Comparator
        .comparingDouble((Object item) -> item instanceof Number ? ((Number) item).doubleValue() : Double.NaN)
        .thenComparing(Rows::cell);

    final int depth;

    private final boolean hasParts;

    /** Rows with this many keys, and perhaps a cell for each part of a tuple or of a {@code Together}. */
    public Rows(int depth, boolean hasParts) {
        this.depth = depth;
        this.hasParts = hasParts;
    }

    /** Writes the rows of a value that lies under {@code level} keys, whose cells and tabs are the prefix. */
    void write(String prefix, int level, Object value, Sink sink) throws IOException {
        if (level < depth) {
            for (Map.Entry<?, ?> entry : (value == null ? Map.of() : (Map<?, ?>) value).entrySet()) {
                write(prefix + cell(entry.getKey()) + "\t", level + 1, entry.getValue(), sink);
            }
        } else if (hasParts && value != null) {
            Collection<?> parts = value instanceof Map ? ((Map<?, ?>) value).values() : ((Tuple) value).toList();
            sink.accept(parts.stream().map(Rows::cell).collect(Collectors.joining("\t", prefix, "")));
        } else if (depth == 0 && value instanceof Collection) {
            for (Object item : items(value).toArray()) {
                sink.accept(cell(item));
            }
        } else {
            sink.accept(prefix + cell(value));
        }
    }

    /** Text as it is, and the rest as JSON. Whatever a terminal would obey is spelled out. */
    static String cell(Object value) {
        if (value instanceof Double) {
            return real((Double) value);
        }
        boolean isNested = value instanceof Map || value instanceof Collection || value instanceof Tuple;
        return isNested ? json(value) : escaped(String.valueOf(value), false);
    }

    private static String json(Object value) {
        if (value instanceof Map) {
            Map<?, ?> map = (Map<?, ?>) value;
            return items(map.keySet())
                .map(key -> json(key instanceof String ? key : cell(key)) + ": " + json(map.get(key)))
                .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof Collection || value instanceof Tuple) {
            return items(value).map(Rows::json).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof String) {
            return '"' + escaped((String) value, true) + '"';
        }
        return value instanceof Double && !Double.isFinite((Double) value) ? '"' + cell(value) + '"' : cell(value);
    }

    private static Stream<?> items(Object value) {
        Collection<?> items = value instanceof Tuple ? ((Tuple) value).toList() : (Collection<?>) value;
        return items instanceof Set ? items.stream().sorted(ORDER) : items.stream();
    }

    private static String real(double value) {
        Memory memory = MEMORY.get();
        long mark = memory.mark();
        try {
            long view = Double.isFinite(value) ? Formats.real(memory, value) : Texts.of(memory, "" + value);
            return new String(memory.bytes, View.start(view), View.length(view), StandardCharsets.UTF_8);
        } catch (Unusual e) {
            return rareReal(value);
        } finally {
            memory.release(mark);
        }
    }

    /** For a subnormal number or a power of two, the shortest digits may lie on either side. */
    private static String rareReal(double value) {
        for (int digits = 1;; digits++) {
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
                BigDecimal near = new BigDecimal(value).round(new MathContext(digits, mode));
                if (Double.parseDouble(near.toString()) == value) {
                    return String.format(Locale.ROOT, "%." + (digits - 1) + "e", near);
                }
            }
        }
    }

    private static String escaped(String text, boolean asJson) {
        String named = asJson ? "\t\n\r\b\f\"\\" : "\t\n\r";
        StringBuilder out = new StringBuilder(text.length());
        for (char unit : text.toCharArray()) {
            if (named.indexOf(unit) >= 0) {
                out.append('\\').append("tnrbf\"\\".charAt(named.indexOf(unit)));
            } else if (Character.isISOControl(unit) || unit >= 0x2028 && unit <= 0x202E
                    || unit >= 0x2066 && unit <= 0x2069) {
                out.append(String.format(asJson || unit > 0xFF ? "\\u%04x" : "\\x%02x", (int) unit));
            } else {
                out.append(unit);
            }
        }
        return out.toString();
    }
}
