package redlib.runtime;

import java.util.Arrays;
import redlib.runtime.Layout.Kind;

/**
 * Reads version 2 of Python's {@code marshal} into cells. The data lies in the memory's bytes, and text stays there.
 *
 * <p>A value that does not fit its layout throws {@link Unusual}. Three kinds have forms of their own, for constants: a
 * decimal is the tuple of its digits and its places, a set is a list, and an array is the tuple of its shape and its
 * items as little-endian 64-bit cells.
 */
public final class Unmarshal {
    private static final int DIGIT_BITS = 15;

    private final Memory memory;
    private int at;

    public Unmarshal(Memory memory, int start) {
        this.memory = memory;
        this.at = start;
    }

    /** Reads a mapper's constants, which are a tuple. */
    public static long constants(Memory memory, Layout layout, byte[] data) {
        return new Unmarshal(memory, View.start(memory.pushText(data))).read(layout);
    }

    /** Reads the head of a list, and gives the number of items that follow. */
    public int listLength() {
        return length('[');
    }

    /** Reads a value, or else passes over it and throws. */
    public long readOrSkip(Layout layout) {
        int start = at;
        try {
            return read(layout);
        } catch (Unusual unusual) {
            at = start;
            skip();
            throw unusual;
        }
    }

    private long read(Layout layout) {
        switch (layout.kind) {
            case TEXT:
                long text = span('u');
                Usual.require(Texts.isAscii(memory, text)
                    || Utf8.isValid(memory.bytes, View.start(text), View.end(text)));
                return text;
            case INT:
            case DATE:
            case DATETIME:
                return integer();
            case FLOAT:
                return real();
            case NUMBER:
                return memory.bytes[at] == 'g' ? real() : Cells.numberOfInt(integer());
            case BOOL:
                Usual.require(memory.bytes[at] == 'T' || memory.bytes[at] == 'F');
                return memory.bytes[at++] == 'T' ? 1 : 0;
            case NONE:
                Usual.require(take('N'));
                return Cells.NONE;
            case OPTIONAL:
                return take('N') ? Cells.NONE : Cells.some(read(layout.item(0)));
            case MISSING:
                return read(layout.item(0));
            default:
                return readCompound(layout);
        }
    }

    private long readCompound(Layout layout) {
        switch (layout.kind) {
            case TUPLE:
            case ROW:
                Usual.require(length(layout.kind == Kind.ROW ? '[' : '(') == layout.parts.length);
                return items(layout, layout.parts.length);
            case SEQUENCE:
                return items(layout, length('('));
            case LIST:
                return items(layout, length('['));
            case FIELDS:
                return fields(layout);
            case SET:
            case DICT:
                return table(layout);
            case BYTES:
                return span('s');
            case DECIMAL:
                length('(');
                return Decimals.of(integer(), integer());
            case ARRAY:
                return array();
            default:
                throw Unusual.RECORD;
        }
    }

    private long items(Layout layout, int count) {
        long items = Sequences.allocate(memory, count);
        for (int i = 0; i < count; i++) {
            Sequences.with(memory, items, i, read(layout.item(i)));
        }
        return items;
    }

    private long fields(Layout layout) {
        Usual.require(take('{'));
        long record = Sequences.allocate(memory, layout.parts.length);
        Arrays.fill(memory.cells, View.start(record), View.end(record), Cells.MISSING);
        while (!take('0')) {
            int position = layout.fieldNamed(memory.bytes, span('u'));
            if (position < 0) {
                skip();
            } else {
                long value = read(layout.parts[position]);
                Usual.require(value != Cells.MISSING);
                Sequences.with(memory, record, position, value);
            }
        }
        for (int i = 0; i < layout.parts.length; i++) {
            Usual.require(layout.parts[i].kind == Kind.MISSING || Cells.hasField(memory, record, i));
        }
        return record;
    }

    private long table(Layout layout) {
        long table = Tables.empty(memory);
        Layout keys = layout.parts[0];
        if (layout.kind == Kind.SET) {
            for (int left = length('['); left > 0; left--) {
                Tables.add(memory, table, keys, read(keys));
            }
            return table;
        }
        Usual.require(take('{'));
        while (!take('0')) {
            Tables.put(memory, table, keys, read(keys), read(layout.parts[1]));
        }
        return table;
    }

    private long array() {
        length('(');
        int[] shape = new int[length('(')];
        for (int axis = 0; axis < shape.length; axis++) {
            shape[axis] = Math.toIntExact(integer());
        }
        at = View.start(span('s'));
        return rows(shape, 0);
    }

    private long rows(int[] shape, int axis) {
        long rows = Sequences.allocate(memory, shape[axis]);
        for (int i = 0; i < shape[axis]; i++) {
            Sequences.with(memory, rows, i, axis + 1 < shape.length ? rows(shape, axis + 1) : word());
        }
        return rows;
    }

    private long integer() {
        if (take('i')) {
            return int32();
        }
        int signedCount = length('l');
        int count = Math.abs(signedCount);
        long size = 0;
        for (int digit = count - 1; digit >= 0; digit--) {
            Usual.require(size >>> Long.SIZE - 1 - DIGIT_BITS == 0);
            size = size << DIGIT_BITS | Words.get(memory.bytes, at + 2 * digit) & 0xFFFF;
        }
        at += 2 * count;
        return signedCount < 0 ? -size : size;
    }

    /** Every NaN becomes the usual one, since others stand for None and for ints. */
    private long real() {
        Usual.require(take('g'));
        return Double.doubleToLongBits(Double.longBitsToDouble(word()));
    }

    private void skip() {
        byte code = memory.bytes[at];
        if (code == 'u' || code == 's') {
            span(code);
        } else if (code == '(' || code == '[' || code == '<' || code == '>') {
            for (int left = length(code); left > 0; left--) {
                skip();
            }
        } else if (take('{')) {
            while (!take('0')) {
                skip();
            }
        } else if (code == 'l') {
            int digits = Math.abs(length(code));
            at += 2 * digits;
        } else if ("NTF.Sigy".indexOf(code) >= 0) {
            at += code == 'i' ? 5 : code == 'g' ? 9 : code == 'y' ? 17 : 1;
        } else {
            throw new IllegalArgumentException("cannot pass over marshal type " + (char) code);
        }
    }

    private long span(int code) {
        int length = length(code);
        at += length;
        return View.of(at - length, length);
    }

    private int length(int code) {
        Usual.require(take(code));
        return int32();
    }

    private boolean take(int code) {
        if (memory.bytes[at] != code) {
            return false;
        }
        at++;
        return true;
    }

    private int int32() {
        at += Integer.BYTES;
        return (int) Words.get(memory.bytes, at - Integer.BYTES);
    }

    private long word() {
        at += Long.BYTES;
        return Words.get(memory.bytes, at - Long.BYTES);
    }
}
