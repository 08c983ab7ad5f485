package redlib.runtime;

import redlib.runtime.Layout.Kind;

/** Equality, order and hashes of cells, as Python's containers see them. A NaN throws: they go by its identity. */
public final class Comparing {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private Comparing() {
    }

    public static boolean equal(Memory memory, Layout layout, long left, long right) {
        if (layout.kind == Kind.TEXT) {
            return Texts.equal(memory, left, right);
        }
        return layout.kind == Kind.INT ? left == right : compare(memory, layout, left, right, false) == 0;
    }

    public static long compare(Memory memory, Layout layout, long left, long right) {
        return compare(memory, layout, left, right, true);
    }

    /** The items in the order of their keys, as Python's stable sort gives them. */
    public static long sort(Memory memory, long items, Layout layout, long keys, boolean reverse) {
        int count = View.length(items);
        int[] order = new int[count];
        int[] merged = new int[count];
        for (int i = 0; i < count; i++) {
            order[i] = i;
            // Python compares other pairs than this sort does, so any pair that could fail has to fail here.
            requireOrdered(memory, layout, Sequences.at(memory, keys, i));
        }
        for (int width = 1; width < count; width *= 2) {
            for (int start = 0; start < count; start += 2 * width) {
                int middle = Math.min(start + width, count);
                int end = Math.min(middle + width, count);
                for (int to = start, left = start, right = middle; to < end; to++) {
                    boolean takeRight = left == middle || right < end && (reverse ? -1 : 1) * compare(memory, layout,
                        Sequences.at(memory, keys, order[right]), Sequences.at(memory, keys, order[left])) < 0;
                    merged[to] = order[takeRight ? right++ : left++];
                }
            }
            int[] spare = order;
            order = merged;
            merged = spare;
        }
        long sorted = Sequences.allocate(memory, count);
        for (int i = 0; i < count; i++) {
            Sequences.with(memory, sorted, i, Sequences.at(memory, items, order[i]));
        }
        return sorted;
    }

    /** A hash whose top half is well mixed. */
    static long hash(Memory memory, Layout layout, long cell) {
        if (layout.kind == Kind.TEXT) {
            return hashText(memory.bytes, cell);
        }
        return mix(0, layout.kind == Kind.INT ? cell : hashOther(memory, layout, cell));
    }

    private static long hashOther(Memory memory, Layout layout, long cell) {
        switch (layout.kind) {
            case FLOAT:
            case NUMBER:
            case DECIMAL:
                return Double.doubleToRawLongBits(real(layout, cell) + 0.0);
            case DATETIME:
                return Times.instant(cell);
            case OPTIONAL:
                return cell == Cells.NONE ? cell : hash(memory, layout.item(0), cell);
            case TUPLE:
            case SEQUENCE:
                long hash = 0;
                for (int i = 0; i < View.length(cell); i++) {
                    hash = mix(hash, hash(memory, layout.item(i), Sequences.at(memory, cell, i)));
                }
                return hash;
            default:
                return cell;
        }
    }

    private static long hashText(byte[] bytes, long text) {
        long hash = View.length(text);
        int at = View.start(text);
        for (; at <= View.end(text) - Long.BYTES; at += Long.BYTES) {
            hash = mix(hash, Words.get(bytes, at));
        }
        return mix(hash, Words.first(Words.get(bytes, at), View.end(text) - at));
    }

    private static long mix(long hash, long word) {
        long product = (Long.rotateLeft(hash, 29) ^ word) * MIX;
        return (product ^ product >>> 32) * MIX;
    }

    private static long compare(Memory memory, Layout layout, long left, long right, boolean ordering) {
        switch (layout.kind) {
            case TEXT:
                return Texts.compare(memory, left, right);
            case INT:
            case BOOL:
                return Long.compare(left, right);
            case FLOAT:
            case NUMBER:
                return Double.compare(real(layout, left) + 0.0, real(layout, right) + 0.0);
            case DECIMAL:
                return Decimals.compare(left, right);
            case DATE:
            case DATETIME:
                return Times.minus(left, right);
            case NONE:
            case OPTIONAL:
                if (left != Cells.NONE && right != Cells.NONE) {
                    return compare(memory, layout.item(0), left, right, ordering);
                }
                Usual.require(!ordering);
                return left == right ? 0 : 1;
            case TUPLE:
            case LIST:
            case SEQUENCE:
            case MUTABLE:
                return compareItems(memory, layout, layout.items(memory, left), layout.items(memory, right), ordering);
            default:
                throw Unusual.RECORD;
        }
    }

    private static long compareItems(Memory memory, Layout layout, long left, long right, boolean ordering) {
        for (int i = 0; i < Math.min(View.length(left), View.length(right)); i++) {
            long order = compare(memory, layout.item(i), Sequences.at(memory, left, i), Sequences.at(memory, right, i),
                ordering);
            if (order != 0) {
                return order;
            }
        }
        return View.length(left) - View.length(right);
    }

    private static void requireOrdered(Memory memory, Layout layout, long key) {
        if (layout.kind != Kind.TEXT) {
            compare(memory, layout, key, key);
        }
    }

    private static double real(Layout layout, long cell) {
        if (layout.kind == Kind.DECIMAL) {
            return Decimals.toFloat(cell);
        }
        return Floats.ordinary(layout.kind == Kind.FLOAT ? Double.longBitsToDouble(cell) : Cells.value(cell));
    }
}
