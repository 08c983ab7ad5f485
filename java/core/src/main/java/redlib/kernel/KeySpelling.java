package redlib.kernel;

import redlib.runtime.Cells;
import redlib.runtime.Layout;
import redlib.runtime.Memory;
import redlib.runtime.Sequences;
import redlib.runtime.Unusual;
import redlib.runtime.View;

/** Spells the parts of a key whose form only the running mapper knows: optional ones, and tuples of any length. */
public final class KeySpelling {
    private KeySpelling() {
    }

    public static KeyBuilder add(KeyBuilder key, Memory memory, Layout layout, long cell) {
        switch (layout.kind) {
            case TEXT:
                return key.text(memory, cell);
            case INT:
                return key.integer(cell);
            case FLOAT:
                return key.real(Double.longBitsToDouble(cell));
            case BOOL:
                return key.bool(cell != 0);
            case DATE:
                return key.date(cell);
            case DATETIME:
                return key.dateTime(cell);
            case NONE:
            case OPTIONAL:
                return cell == Cells.NONE ? key.none() : add(key, memory, layout.item(0), cell);
            case TUPLE:
            case SEQUENCE:
                key.tuple(View.length(cell));
                for (int i = 0; i < View.length(cell); i++) {
                    add(key, memory, layout.item(i), Sequences.at(memory, cell, i));
                }
                return key;
            default:
                throw Unusual.RECORD;
        }
    }
}
