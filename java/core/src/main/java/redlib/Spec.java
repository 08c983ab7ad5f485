package redlib;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The syntax of a spec: a name and its arguments, each a number, None or another spec. */
final class Spec {
    static final int DEEPEST = 100;

    final String name;
    final List<Object> positional = new ArrayList<>();
    final Map<String, Object> named = new LinkedHashMap<>();

    private Spec(String name) {
        this.name = name;
    }

    static Spec parse(String text) {
        Parser parser = new Parser(text);
        Spec spec = parser.call(parser.name(), 1);
        if (parser.peek() != Parser.END) {
            throw parser.error("the end");
        }
        return spec;
    }

    /** Returns the argument for each parameter, given by position or by name, and null for one not given. */
    Object[] bind(String... parameters) {
        require(positional.size() <= parameters.length, parameters.length == 0 ? "no arguments" : "fewer arguments");
        Object[] arguments = positional.toArray(new Object[parameters.length]);
        for (Map.Entry<String, Object> argument : named.entrySet()) {
            int position = List.of(parameters).indexOf(argument.getKey());
            require(position >= positional.size(), "no further argument named " + argument.getKey());
            arguments[position] = argument.getValue();
        }
        return arguments;
    }

    void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException(name + " takes " + expected);
        }
    }

    static boolean isName(String text) {
        Parser parser = new Parser(text);
        return parser.startsName() && parser.name().equals(text);
    }

    /** Spells a finite double as Python does, so that both languages print the same spec. */
    static String spell(double value) {
        BigDecimal exact = new BigDecimal(value);
        BigDecimal shortest = exact;
        for (int digits = 17; digits > 0; digits--) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            shortest = Double.parseDouble(rounded.toString()) == value ? rounded : shortest;
        }
        int exponent = shortest.precision() - shortest.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
        }
        return shortest.scaleByPowerOfTen(-exponent).toPlainString() + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    /** An argument given by name, as a built-in lists it. */
    static final class Named {
        private final String name;
        private final Object value;

        Named(String name, Object value) {
            this.name = name;
            this.value = value;
        }

        @Override
        public String toString() {
            return name + "=" + value;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Named && name.equals(((Named) other).name) && value.equals(((Named) other).value);
        }

        @Override
        public int hashCode() {
            return 31 * name.hashCode() + value.hashCode();
        }
    }

    private static final class Parser {
        static final int END = -1;
        private static final int LONGEST_NUMBER = 400;
        private static final int LONGEST_QUOTE = 200;

        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Spec call(String name, int depth) {
            if (depth > DEEPEST) {
                throw error("at most " + DEEPEST + " levels of nesting");
            }
            Spec spec = new Spec(name);
            expect('(');
            while (!accept(')')) {
                argument(spec, depth);
                if (peek() != ')') {
                    expect(',');
                }
            }
            return spec;
        }

        private void argument(Spec spec, int depth) {
            int start = at;
            String keyword = startsName() ? name() : null;
            if (keyword != null && accept('=')) {
                if (spec.named.containsKey(keyword)) {
                    at = start;
                    throw error("a name other than " + keyword + ", which is repeated,");
                }
                spec.named.put(keyword, value(depth));
                return;
            }
            at = start;
            if (!spec.named.isEmpty()) {
                throw error("a named argument");
            }
            spec.positional.add(value(depth));
        }

        private Object value(int depth) {
            if (!startsName()) {
                return number();
            }
            String name = name();
            return name.equals("None") ? null : call(name, depth + 1);
        }

        private Object number() {
            int start = at;
            int limit = Math.min(text.length(), start + LONGEST_NUMBER);
            while (at < limit && "+-.0123456789eE".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            String digits = text.substring(start, at);
            try {
                boolean whole = digits.indexOf('.') < 0 && digits.indexOf('e') < 0 && digits.indexOf('E') < 0;
                return whole ? Values.compact(new BigInteger(digits)) : Double.valueOf(digits);
            } catch (NumberFormatException notANumber) {
                at = start;
                throw error("a reduction or a number");
            }
        }

        String name() {
            if (!startsName()) {
                throw error("the name of a reduction");
            }
            int start = at;
            while (at < text.length() && Character.isUnicodeIdentifierPart(text.codePointAt(at))) {
                at += Character.charCount(text.codePointAt(at));
            }
            return text.substring(start, at);
        }

        private boolean startsName() {
            return peek() == '_' || Character.isUnicodeIdentifierStart(peek());
        }

        /** Skips white space and returns the next code point. */
        int peek() {
            while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
            return at < text.length() ? text.codePointAt(at) : END;
        }

        private boolean accept(char symbol) {
            boolean found = peek() == symbol;
            at += found ? 1 : 0;
            return found;
        }

        private void expect(char symbol) {
            if (!accept(symbol)) {
                throw error("'" + symbol + "'");
            }
        }

        IllegalArgumentException error(String expected) {
            String quote = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
            return new IllegalArgumentException(
                    "expected " + expected + " at column " + (at + 1) + " of " + Surrogates.escape(quote));
        }
    }
}
