package redlib.standalone;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import redlib.Cbor;

/** A generated program: its stages, its globals, and how its result is laid out. */
public final class Program {
    /** What the mapper is told of a line's position. */
    public enum Positions {
        /** Nothing. */
        NONE,
        /** A number that only puts lines in order. */
        ORDERED,
        /** The number of lines before it, in all of the input. */
        COUNTED
    }

    final Stage map;
    final Rows rows;
    Stage reduce;

    private final Positions positions;
    private final Map<String, Object> shapes = new LinkedHashMap<>();
    private final List<String> flags = new ArrayList<>();
    private String[] defaults;

    /** A program with no globals, whose map stage's reduction gives the result. */
    public Program(Stage map, Positions positions, Rows rows) {
        this.map = map;
        this.positions = positions;
        this.rows = rows;
    }

    /** Gives each key's sorted entries to a second stage, whose output is the result. */
    public Program reduce(Stage stage) {
        reduce = stage;
        return this;
    }

    /** Declares a global that {@code --set} may give. Its shape is a layout. */
    public Program global(String name, Object shape) {
        shapes.put(name, shape);
        return this;
    }

    /** Gives the packed CBOR map of the globals that have values. */
    public Program defaults(String[] packed) {
        defaults = packed.clone();
        return this;
    }

    /** Declares the next flag: a boolean global that tasks may set. */
    public Program flag(String name) {
        flags.add(name);
        return this;
    }

    /** The flags' names, in order. */
    public List<String> flags() {
        return List.copyOf(flags);
    }

    /** What the mapper needs to be told. */
    public Positions positions() {
        return positions;
    }

    /** The value of each global, given assignments of the form {@code NAME=VALUE} or {@code NAME=@FILE}. */
    public Map<Object, Object> globals(List<String> assignments) throws IOException {
        Map<Object, Object> values = new LinkedHashMap<>();
        if (defaults != null) {
            values.putAll((Map<?, ?>) Cbor.decode(Stage.unpack(defaults)));
        }
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            try {
                values.put(sides[0], parse(sides, values));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("'" + sides[0] + "' cannot be set: " + e.getMessage(), e);
            }
        }
        for (String name : shapes.keySet()) {
            if (!values.containsKey(name)) {
                throw new IllegalArgumentException("'" + name + "' has no value; give it one with --set");
            }
        }
        return values;
    }

    private Object parse(String[] sides, Map<Object, Object> values) throws IOException {
        if (sides.length < 2) {
            throw new IllegalArgumentException("--set takes NAME=VALUE or NAME=@FILE");
        }
        if (!shapes.containsKey(sides[0])) {
            throw new IllegalArgumentException(values.containsKey(sides[0])
                ? "other globals are worked out from it; give it to mapred-gen --set" : "there is no such global");
        }
        return Fields.parse(sides[1].startsWith("@") ? read(sides[1].substring(1)) : sides[1], shapes.get(sides[0]));
    }

    private static String read(String path) throws IOException {
        try {
            return Files.readString(Path.of(path)).replaceAll("^\uFEFF|(?<![\r\n])[\r\n]++\\z", "");
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(path + " is not UTF-8", e);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(path + " does not exist", e);
        }
    }
}
