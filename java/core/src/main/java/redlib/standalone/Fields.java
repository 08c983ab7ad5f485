package redlib.standalone;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import redlib.Tuple;
import redlib.runtime.Memory;
import redlib.runtime.Parsing;
import redlib.runtime.Raised;
import redlib.runtime.Texts;
import redlib.runtime.Unusual;
import redlib.runtime.Usual;

/** Reads a global from text: fields with spaces between them, of which a vector takes those that the rest leave. */
final class Fields {
    private static final Pattern FIELD = Pattern.compile("(?U)\\S+");

    private final Memory memory = new Memory();
    private Iterator<String> fields;
    private int singles;
    private int vectors;
    private boolean hasText;
    private int spare;

    private Fields() {
    }

    /** A vector of more than plain values has an item a line, and a semicolon also ends a line. */
    static Object parse(String text, Object shape) {
        if (shape.equals("text")) {
            return text;
        }
        if (!isVector(shape) || parts(shape).get(0) instanceof String) {
            return new Fields().line(text, shape);
        }
        List<Object> items = new ArrayList<>();
        for (String line : text.split("[\n\r;]")) {
            if (FIELD.matcher(line).find()) {
                items.add(parse(line, parts(shape).get(0)));
            }
        }
        return items;
    }

    private Object line(String text, Object shape) {
        count(shape);
        List<String> found = FIELD.matcher(hasText ? text : text.replaceAll("[\\[\\],;]", " "))
            .results().map(MatchResult::group).collect(Collectors.toList());
        spare = found.size() - singles;
        if (vectors > 1) {
            throw new IllegalArgumentException("a line cannot hold more than one vector");
        }
        if (spare < 0 || spare > 0 && vectors == 0) {
            throw new IllegalArgumentException("the number of fields is wrong");
        }
        fields = found.iterator();
        return take(shape);
    }

    private void count(Object shape) {
        if (shape instanceof String) {
            singles++;
            hasText |= shape.equals("text");
        } else if (isVector(shape)) {
            vectors += parts(shape).get(0) instanceof String ? 1 : 2;
            hasText |= parts(shape).contains("text");
        } else {
            parts(shape).forEach(this::count);
        }
    }

    private Object take(Object shape) {
        if (shape instanceof String) {
            return single(fields.next(), (String) shape);
        }
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < (isVector(shape) ? spare : parts(shape).size()); i++) {
            items.add(take(parts(shape).get(isVector(shape) ? 0 : i)));
        }
        return isVector(shape) ? items : Tuple.of(items.toArray());
    }

    private Object single(String field, String shape) {
        try {
            switch (shape) {
                case "int":
                    return Parsing.toInt(memory, Texts.of(memory, field));
                case "float":
                    return Parsing.toFloat(memory, Texts.of(memory, field));
                case "bool":
                    Usual.require(field.matches("true|false|1|0"));
                    return field.matches("true|1");
                default:
                    return field;
            }
        } catch (Raised | Unusual e) {
            throw new IllegalArgumentException("'" + Rows.cell(field) + "' is not of type " + shape, e);
        }
    }

    private static boolean isVector(Object shape) {
        return shape instanceof List && ((List<?>) shape).get(0).equals("list");
    }

    private static List<?> parts(Object shape) {
        return ((List<?>) shape).subList(1, ((List<?>) shape).size());
    }
}
