package redlib.hadoop;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redlib.Aggregation;

/**
 * Streaming's text as values: JSON, with numbers as scripts print them ({@code 007}, {@code .5}, {@code nan}). Any
 * other text is a string. Hadoop's own JSON library is hidden in its client jars, and differs between versions.
 */
final class TextValues {
    private static final Pattern LITERAL = Pattern.compile("(?<integer>[+-]?\\d++(?![.e]))"
        + "|(?<real>[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d{1,9}+)?)|[+-]?(?:inf(?:inity)?|nan)|true|false|null",
        Pattern.CASE_INSENSITIVE);
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int DEEPEST = 200;
    private static final int LONGEST_NUMBER = 10_000;

    private final boolean decimals;
    private String text;
    private int at;

    /** Fractions are read exactly if the reduction is one of the decimal family, or nests one. */
    TextValues(Aggregation<?, ?, ?> reduction) {
        decimals = reduction.toString().contains("BigDecimal");
    }

    Object parse(String line) {
        text = line;
        at = 0;
        try {
            Object value = value(0);
            skipSpace();
            return at == text.length() ? value : line;
        } catch (IllegalArgumentException | IndexOutOfBoundsException notJson) {
            return line;
        }
    }

    /** A string as it is, if that keeps it on its line, and anything else as JSON. */
    static String print(Object result) {
        boolean bare = result instanceof String && ((String) result).chars().noneMatch(c -> c == '\n' || c == '\r');
        return bare ? (String) result : json(result);
    }

    private Object value(int depth) {
        require(depth < DEEPEST);
        if (take('[')) {
            List<Object> items = new ArrayList<>();
            while (!take(']')) {
                require(items.isEmpty() || take(','));
                items.add(value(depth + 1));
            }
            return items;
        }
        if (take('{')) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            while (!take('}')) {
                require((entries.isEmpty() || take(',')) && take('"'));
                String key = string();
                require(take(':'));
                entries.put(key, value(depth + 1));
            }
            return entries;
        }
        return take('"') ? string() : literal();
    }

    private Object literal() {
        Matcher found = LITERAL.matcher(text).region(at, text.length());
        require(found.lookingAt() && found.end() - at <= LONGEST_NUMBER);
        at = found.end();
        String word = found.group().toLowerCase(Locale.ROOT);
        if (found.group("integer") != null) {
            BigInteger integer = new BigInteger(word);
            return integer.bitLength() < Long.SIZE ? (Object) integer.longValue() : integer;
        }
        if (found.group("real") != null) {
            return decimals ? new BigDecimal(word) : (Object) Double.parseDouble(word);
        }
        if (word.contains("inf")) {
            return word.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return word.endsWith("nan") ? (Object) Double.NaN : word.equals("null") ? null : word.equals("true");
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
            if (c != '\\') {
                out.append(c);
            } else if (text.charAt(at++) == 'u') {
                out.append((char) Integer.parseInt(text.substring(at, at + 4), 16));
                at += 4;
            } else {
                out.append(ESCAPED.charAt(ESCAPES.indexOf(text.charAt(at - 1))));
            }
        }
        return out.toString();
    }

    private boolean take(char expected) {
        skipSpace();
        boolean there = text.charAt(at) == expected;
        at += there ? 1 : 0;
        return there;
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException();
        }
    }

    private static String json(Object value) {
        if (value instanceof Map) {
            StringJoiner entries = new StringJoiner(", ", "{", "}");
            ((Map<?, ?>) value).forEach((key, item) -> entries.add(quoted(String.valueOf(key)) + ": " + json(item)));
            return entries.toString();
        }
        if (value instanceof Iterable) {
            StringJoiner items = new StringJoiner(", ", "[", "]");
            ((Iterable<?>) value).forEach(item -> items.add(json(item)));
            return items.toString();
        }
        boolean literal = value == null || value instanceof Number || value instanceof Boolean;
        return literal ? String.valueOf(value) : quoted(value.toString());
    }

    private static String quoted(String value) {
        StringBuilder out = new StringBuilder("\"");
        for (char c : value.toCharArray()) {
            if (c < ' ') {
                out.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return out.append('"').toString();
    }
}
