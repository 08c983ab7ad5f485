package redlib.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The type of a cell. It is read from plain data: a kind's name in lower case, or a list of that name and its parts.
 *
 * <pre>
 * "text"   ["tuple", "text", "int"]   ["list", "float"]   ["fields", ["id", "int"], ["note", ["missing", "text"]]]
 * </pre>
 */
public final class Layout {
    /** What a cell holds. */
    public enum Kind {
        TEXT, INT, FLOAT, BOOL, NONE,
        /** An int or a float, packed by {@link Cells}. */
        NUMBER,
        /** Packed by {@link Decimals}. */
        DECIMAL,
        /** Packed by {@link Times}. */
        DATE, DATETIME,
        /** A view of bytes. */
        BYTES,
        /** No value fits. */
        NOTHING,
        /** Its part, or {@link Cells#NONE}. */
        OPTIONAL,
        /** A field that may be {@link Cells#MISSING}. */
        MISSING,
        /** A view of one cell for each part. */
        TUPLE,
        /** A list of unlike items, as a view of one cell for each part. */
        ROW,
        /** A list, as a view. */
        LIST,
        /** A tuple of any length, as a view. */
        SEQUENCE,
        /** A NumPy array, as a view of its rows or items. */
        ARRAY,
        /** A list, as {@link Lists} keeps it. */
        MUTABLE,
        /** Kept by {@link Tables}. */
        SET, DICT,
        /** Some fields of a mapping, as a view of one cell for each. */
        FIELDS
    }

    public final Kind kind;

    final Layout[] parts;
    /** The names of fields, as UTF-8. */
    final byte[][] names;

    private Layout(Kind kind, int size) {
        this.kind = kind;
        this.parts = new Layout[size];
        this.names = new byte[size][];
    }

    public static Layout of(Object plain) {
        List<?> list = plain instanceof List ? (List<?>) plain : List.of(plain);
        Layout layout = new Layout(Kind.valueOf(((String) list.get(0)).toUpperCase(Locale.ROOT)), list.size() - 1);
        for (int i = 0; i < layout.parts.length; i++) {
            Object part = list.get(i + 1);
            if (layout.kind == Kind.FIELDS) {
                layout.names[i] = ((String) ((List<?>) part).get(0)).getBytes(StandardCharsets.UTF_8);
                part = ((List<?>) part).get(1);
            }
            layout.parts[i] = of(part);
        }
        return layout;
    }

    /** The layout of the item at a position of a tuple or list. */
    public Layout item(int position) {
        return parts[kind == Kind.TUPLE || kind == Kind.ROW ? position : 0];
    }

    /** The position of the field whose name a view of these bytes spells, or -1. */
    int fieldNamed(byte[] bytes, long name) {
        for (int i = 0; i < names.length; i++) {
            if (Arrays.equals(names[i], 0, names[i].length, bytes, View.start(name), View.end(name))) {
                return i;
            }
        }
        return -1;
    }

    /** The view of the items of a tuple or list. */
    long items(Memory memory, long cell) {
        return kind == Kind.MUTABLE ? Lists.items(memory, cell) : cell;
    }
}
