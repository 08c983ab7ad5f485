package redlib.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Comparing, searching and joining text. On valid UTF-8, all of these can go by bytes. */
public final class Texts {
    private Texts() {
    }

    public static long of(Memory memory, String text) {
        return memory.pushText(text.getBytes(StandardCharsets.UTF_8));
    }

    public static boolean equal(Memory memory, long left, long right) {
        return View.length(left) == View.length(right) && isAt(memory.bytes, View.start(left), right);
    }

    public static long compare(Memory memory, long left, long right) {
        byte[] bytes = memory.bytes;
        int lead = Byte.compareUnsigned(bytes[View.start(left)], bytes[View.start(right)]);
        if (lead != 0 && View.length(left) > 0 && View.length(right) > 0) {
            return lead;
        }
        return Arrays.compareUnsigned(bytes, View.start(left), View.end(left), bytes, View.start(right),
            View.end(right));
    }

    public static boolean isAscii(Memory memory, long text) {
        byte[] bytes = memory.bytes;
        long any = 0;
        int at = View.start(text);
        for (; at <= View.end(text) - Long.BYTES; at += Long.BYTES) {
            any |= Words.get(bytes, at);
        }
        return ((any | Words.first(Words.get(bytes, at), View.end(text) - at)) & Words.FLAGS) == 0;
    }

    public static boolean startsWith(Memory memory, long text, long part) {
        return View.length(text) >= View.length(part) && isAt(memory.bytes, View.start(text), part);
    }

    public static boolean endsWith(Memory memory, long text, long part) {
        return View.length(text) >= View.length(part) && isAt(memory.bytes, View.end(text) - View.length(part), part);
    }

    public static long removePrefix(Memory memory, long text, long part) {
        return startsWith(memory, text, part) ? after(text, part) : text;
    }

    public static long removeSuffix(Memory memory, long text, long part) {
        return endsWith(memory, text, part) ? text - View.length(part) : text;
    }

    /** The rest of a text that starts with a part. */
    public static long after(long text, long part) {
        return View.between(View.start(text) + View.length(part), View.end(text));
    }

    public static boolean contains(Memory memory, long text, long part) {
        return search(memory.bytes, View.start(text), View.end(text), part) >= 0;
    }

    /** Python's {@code text.find(part, start, stop)}, or {@code rfind}. */
    public static long find(Memory memory, long text, long part, long start, long stop, boolean last) {
        // An empty part is not found where the bounds cross, which the slice alone does not show.
        Usual.require(View.length(part) > 0);
        long within = Characters.slice(memory, text, start, stop);
        int found = last ? searchBack(memory.bytes, within, part)
            : search(memory.bytes, View.start(within), View.end(within), part);
        return found < 0 ? -1 : Characters.indexOf(memory, text, found);
    }

    public static long count(Memory memory, long text, long part) {
        if (View.length(part) == 0) {
            return Characters.length(memory, text) + 1;
        }
        long count = 0;
        for (int at = View.start(text); (at = search(memory.bytes, at, View.end(text), part)) >= 0; count++) {
            at += View.length(part);
        }
        return count;
    }

    /** The view of the separator in {@code partition} or {@code rpartition}; empty, at one end, if there is none. */
    public static long cut(Memory memory, long text, long separator, boolean last) {
        if (View.length(text) <= Bitmap.REACH && memory.separators.has(text, separator)) {
            long marks = memory.separators.bitmap.find(View.start(text), View.length(text));
            if (marks != 0) {
                int place = last ? 63 - Long.numberOfLeadingZeros(marks) : Long.numberOfTrailingZeros(marks);
                return View.of(View.start(text) + place, 1);
            }
        }
        requireSeparator(separator);
        int found = last ? searchBack(memory.bytes, text, separator)
            : search(memory.bytes, View.start(text), View.end(text), separator);
        return found < 0 ? View.of(last ? View.start(text) : View.end(text), 0)
            : View.of(found, View.length(separator));
    }

    public static long beforeCut(long text, long cut) {
        return View.between(View.start(text), View.start(cut));
    }

    public static long afterCut(long text, long cut) {
        return View.between(View.end(cut), View.end(text));
    }

    /** Python's {@code rsplit}, with a separator. */
    public static long splitBack(Memory memory, long text, long separator, long maxSplit) {
        requireSeparator(separator);
        int first = memory.cellTop;
        long rest = text;
        int found;
        for (long left = maxSplit; left != 0 && (found = searchBack(memory.bytes, rest, separator)) >= 0; left--) {
            memory.pushCell(View.between(found + View.length(separator), View.end(rest)));
            rest = View.between(View.start(rest), found);
        }
        memory.pushCell(rest);
        return Sequences.stride(memory, View.between(first, memory.cellTop), -1, Long.MIN_VALUE, -1);
    }

    public static long replace(Memory memory, long text, long old, long replacement, long count) {
        Usual.require(View.length(old) > 0);
        int first = memory.byteTop;
        int kept = View.start(text);
        int found;
        for (long left = count; left != 0 && (found = search(memory.bytes, kept, View.end(text), old)) >= 0; left--) {
            push(memory, View.between(kept, found));
            push(memory, replacement);
            kept = found + View.length(old);
        }
        if (kept == View.start(text)) {
            return text;
        }
        push(memory, View.between(kept, View.end(text)));
        return View.between(first, memory.byteTop);
    }

    /** Python's {@code urllib.parse.unquote}, where that gives valid UTF-8. */
    public static long percentDecode(Memory memory, long text) {
        int to = memory.reserveBytes(View.length(text));
        byte[] bytes = memory.bytes;
        for (int at = View.start(text); at < View.end(text); at++) {
            // A byte that is no hexadecimal digit makes this negative.
            int escaped = bytes[at] != '%' || at + 2 >= View.end(text) ? -1
                : Character.digit(bytes[at + 1], 16) << 4 | Character.digit(bytes[at + 2], 16);
            bytes[to++] = escaped < 0 ? bytes[at] : (byte) escaped;
            at += escaped < 0 ? 0 : 2;
        }
        long decoded = memory.takeBytes(to);
        Usual.require(isAscii(memory, decoded) || Utf8.isValid(bytes, View.start(decoded), to));
        return decoded;
    }

    /** Extends the newest text where it lies, so that building one with {@code +=} takes linear time. */
    public static long concat(Memory memory, long left, long right) {
        int first = View.end(left) == memory.byteTop ? View.start(left) : push(memory, left);
        push(memory, right);
        return View.between(first, memory.byteTop);
    }

    public static long repeat(Memory memory, long text, long times) {
        int first = memory.reserveBytes(Ints.turns(Math.multiplyExact(times, View.length(text))));
        for (long left = View.length(text) == 0 ? 0 : times; left > 0; left--) {
            push(memory, text);
        }
        return View.between(first, memory.byteTop);
    }

    public static long join(Memory memory, long separator, long texts) {
        int first = memory.byteTop;
        for (int i = 0; i < View.length(texts); i++) {
            if (i > 0) {
                push(memory, separator);
            }
            push(memory, Sequences.at(memory, texts, i));
        }
        return View.between(first, memory.byteTop);
    }

    /** Copies text to the top of the memory, and gives the start of the copy. */
    static int push(Memory memory, long text) {
        int length = View.length(text);
        int at = memory.reserveBytes(length);
        if (length <= Long.BYTES) {
            Words.set(memory.bytes, at, Words.get(memory.bytes, View.start(text)));
        } else {
            System.arraycopy(memory.bytes, View.start(text), memory.bytes, at, length);
        }
        memory.byteTop = at + length;
        return at;
    }

    /** The address of the first occurrence of a part, or -1. Only places with its first and last bytes are tried. */
    static int search(byte[] bytes, int start, int end, long part) {
        int last = View.length(part) - 1;
        if (last < 0) {
            return start;
        }
        byte firstByte = bytes[View.start(part)];
        byte lastByte = bytes[View.start(part) + last];
        int found = searchPair(bytes, start, end, firstByte, lastByte, last);
        while (found >= 0 && last > 1 && !isAt(bytes, found, part)) {
            found = searchPair(bytes, found + 1, end, firstByte, lastByte, last);
        }
        return found;
    }

    /** The first address that has one byte, and another at a distance from it, or -1. */
    static int searchPair(byte[] bytes, int start, int end, byte first, byte second, int distance) {
        long firsts = Words.repeat(first);
        long seconds = Words.repeat(second);
        for (int at = start; at < end - distance; at += Long.BYTES) {
            long differences = Words.get(bytes, at) ^ firsts | Words.get(bytes, at + distance) ^ seconds;
            // The lowest flag is that of the first byte with no difference.
            long flags = differences - Words.ONES & ~differences & Words.FLAGS;
            if (flags != 0) {
                int found = at + (Long.numberOfTrailingZeros(flags) >>> 3);
                return found < end - distance ? found : -1;
            }
        }
        return -1;
    }

    private static int searchBack(byte[] bytes, long text, long part) {
        byte firstByte = bytes[View.start(part)];
        for (int at = View.end(text) - View.length(part); at >= View.start(text); at--) {
            if (bytes[at] == firstByte && isAt(bytes, at, part)) {
                return at;
            }
        }
        return -1;
    }

    private static boolean isAt(byte[] bytes, int at, long part) {
        int start = View.start(part);
        int length = View.length(part);
        if (length < Long.BYTES) {
            return Words.first(Words.get(bytes, at) ^ Words.get(bytes, start), length) == 0;
        }
        return Words.get(bytes, at) == Words.get(bytes, start)
            && Arrays.equals(bytes, at, at + length, bytes, start, start + length);
    }

    static void requireSeparator(long separator) {
        if (View.length(separator) == 0) {
            throw Raised.VALUE_ERROR;
        }
    }
}
