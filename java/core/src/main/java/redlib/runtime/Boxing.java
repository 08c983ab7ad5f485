package redlib.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import redlib.Tuple;

/** Turns cells into the plain values that reductions take. */
public final class Boxing {
    private Boxing() {
    }

    public static Object box(Memory memory, Layout layout, long cell) {
        switch (layout.kind) {
            case TEXT:
                return new String(memory.bytes, View.start(cell), View.length(cell), StandardCharsets.UTF_8);
            case INT:
                return cell;
            case FLOAT:
                return Double.longBitsToDouble(cell);
            case BOOL:
                return cell != 0;
            case NUMBER:
                return Cells.isInt(cell) ? (Object) (long) Cells.value(cell) : (Object) Cells.value(cell);
            case DECIMAL:
                return Decimals.box(cell);
            case DATE:
                return Times.calendar(cell);
            case DATETIME:
                // Python cannot order naive and aware times, and a column must be given nothing that could fail.
                Usual.require(Times.zone(cell) == Times.NAIVE);
                return Times.box(cell);
            case NONE:
            case OPTIONAL:
                return cell == Cells.NONE ? null : box(memory, layout.item(0), cell);
            case TUPLE:
            case SEQUENCE:
                return Tuple.of(items(memory, layout, cell).toArray());
            case LIST:
            case MUTABLE:
                return items(memory, layout, layout.items(memory, cell));
            case SET:
                return new LinkedHashSet<>(items(memory, layout, Tables.keys(memory, cell)));
            case DICT:
                return entries(memory, layout, cell);
            default:
                throw Unusual.RECORD;
        }
    }

    private static List<Object> items(Memory memory, Layout layout, long view) {
        Object[] items = new Object[View.length(view)];
        for (int i = 0; i < items.length; i++) {
            items[i] = box(memory, layout.item(i), Sequences.at(memory, view, i));
        }
        return Arrays.asList(items);
    }

    private static Map<Object, Object> entries(Memory memory, Layout layout, long table) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        long values = Tables.values(memory, table);
        for (Object key : items(memory, layout, Tables.keys(memory, table))) {
            entries.put(key, box(memory, layout.parts[1], Sequences.at(memory, values, entries.size())));
        }
        return entries;
    }
}
