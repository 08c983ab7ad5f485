package redlib.runtime;

/** How values other than ints and views are kept in a 64-bit cell. A float is its bits, and a bool is 0 or 1. */
public final class Cells {
    /** None, where a value is optional. No view and no float that arithmetic makes has these bits. */
    public static final long NONE = 0xFFF5_A5A5_A5A5_A5A5L;

    /** A field that a record lacks. */
    public static final long MISSING = NONE + 1;

    /** An empty dict, in the place of a mapping from a record. */
    public static final long EMPTY_RECORD = NONE + 2;

    /** An int-or-float is a float's bits, or an int of 51 bits under this prefix, which is a NaN's. */
    private static final long INT_PREFIX = 0xFFF8_0000_0000_0000L;

    private static final int PREFIX_BITS = 13;

    private Cells() {
    }

    /** Makes a value optional. */
    public static long some(long cell) {
        Usual.require(cell != NONE);
        return cell;
    }

    /** Uses an optional value as if it were there. */
    public static long present(long cell) {
        Usual.require(cell != NONE);
        return cell;
    }

    /** A field of a record, which may be missing. */
    public static long field(Memory memory, long record, long position) {
        if (!hasField(memory, record, position)) {
            throw Raised.KEY_ERROR;
        }
        return Sequences.at(memory, record, position);
    }

    public static boolean hasField(Memory memory, long record, long position) {
        return record != EMPTY_RECORD && Sequences.at(memory, record, position) != MISSING;
    }

    /** Only the fields that a mapper reads are kept, so without one there is no telling if a record is empty. */
    public static boolean isTrue(Memory memory, long record) {
        if (record == EMPTY_RECORD) {
            return false;
        }
        int position = 0;
        while (position < View.length(record) && !hasField(memory, record, position)) {
            position++;
        }
        Usual.require(position < View.length(record));
        return true;
    }

    /** Packs an int-or-float. */
    public static long number(double value, boolean isInt) {
        return isInt ? numberOfInt((long) value) : Double.doubleToLongBits(value);
    }

    public static boolean isInt(long number) {
        return (number & INT_PREFIX) == INT_PREFIX;
    }

    public static double value(long number) {
        return isInt(number) ? number << PREFIX_BITS >> PREFIX_BITS : Double.longBitsToDouble(number);
    }

    /** Checks what float arithmetic gave for two int-or-floats: an int must be exact, and has no negative zero. */
    public static double checked(double result, boolean isInt) {
        if (!isInt) {
            return result;
        }
        Usual.require(Math.abs(result) < Ints.EXACT_IN_FLOAT);
        return result + 0.0;
    }

    static long numberOfInt(long value) {
        Usual.require(value << PREFIX_BITS >> PREFIX_BITS == value);
        return value | INT_PREFIX;
    }
}
