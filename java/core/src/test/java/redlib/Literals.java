package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Python literals in the conformance vectors. */
final class Literals {
    private static final Pattern TOKEN = Pattern.compile("b?\"[^\"]*\"|[-+.\\w]+|\\S");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x..|u....|.)");

    private final List<String> tokens = new ArrayList<>();
    private int at;

    private Literals(String text) {
        TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
    }

    /** Returns the values in a list separated by commas. {@code saved("hex")} is a byte array. */
    static List<Object> read(String text) {
        return new Literals(text + "]").items("]");
    }

    static byte[] hex(String digits) {
        byte[] marked = new BigInteger("01" + digits, 16).toByteArray();
        return Arrays.copyOfRange(marked, 1, marked.length);
    }

    private List<Object> items(String closing) {
        List<Object> items = new ArrayList<>();
        while (!accept(closing)) {
            Object item = value();
            items.add(accept(":") ? new Object[] {item, value()} : item);
            accept(",");
        }
        return items;
    }

    private Object value() {
        String token = tokens.get(at++);
        if (token.endsWith("\"")) {
            String text = unescape(token.substring(token.indexOf('"') + 1, token.length() - 1));
            return token.startsWith("b") ? Bytes.of(text.getBytes(StandardCharsets.ISO_8859_1)) : text;
        }
        switch (token) {
            case "[":
                return items("]");
            case "(":
                return Tuple.of(items(")").toArray());
            case "{":
                return setOrMap(items("}"));
            case "None":
                return null;
            case "True":
            case "False":
                return Boolean.valueOf(token);
            default:
                return accept("(") ? call(token, items(")")) : number(token);
        }
    }

    private static Object number(String token) {
        return token.matches("-?\\d+") ? Values.compact(new BigInteger(token))
                : Double.valueOf(token.replace("nan", "NaN").replace("inf", "Infinity"));
    }

    private static Object setOrMap(List<Object> items) {
        if (!items.isEmpty() && !(items.get(0) instanceof Object[])) {
            return new LinkedHashSet<>(items);
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        items.forEach(pair -> map.put(((Object[]) pair)[0], ((Object[]) pair)[1]));
        return map;
    }

    private static Object call(String name, List<Object> arguments) {
        String text = arguments.isEmpty() ? "" : (String) arguments.get(0);
        switch (name) {
            case "set":
                return new LinkedHashSet<>();
            case "Decimal":
                return new BigDecimal(text);
            case "date":
                return LocalDate.parse(text);
            case "datetime":
                return text.contains("+") ? OffsetDateTime.parse(text) : LocalDateTime.parse(text);
            case "saved":
                return hex(text);
            default:
                throw new IllegalArgumentException(name);
        }
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            String code = escape.group(1);
            char unit = code.length() > 1 ? (char) Integer.parseInt(code.substring(1), 16)
                    : "\t\r\n".charAt("trn".indexOf(code));
            return Matcher.quoteReplacement(String.valueOf(unit));
        });
    }

    private boolean accept(String token) {
        boolean found = tokens.get(at).equals(token);
        at += found ? 1 : 0;
        return found;
    }
}
