package redlib.kernel;

import java.nio.charset.StandardCharsets;
import redlib.runtime.Words;

/**
 * The form of a key: two words, {@code low} and {@code high}, whose last byte is a tag.
 *
 * <p>An int is its low word. Text and {@link KeyBuilder}'s bytes fill the words when there are at most 15 bytes, with
 * the length in the tag. Longer ones are kept apart, as words padded with zeros; then {@code low} is their hash and
 * {@code high} has their length.
 */
final class KeyWords {
    static final int INLINE_BYTES = 15;
    static final long TEXT = 0;
    static final long BUILT = 0x10L << 56;
    static final long INTEGER = 0x20L << 56;
    /** The sign bit, so that a key is long when {@code high < 0}. */
    static final long LONG = 0x80L << 56;
    /** A high word that no key has. */
    static final long NO_KEY = 0x40L << 56;

    private KeyWords() {
    }

    static int byteCount(long high) {
        return high < 0 ? (int) high : (int) (high >>> 56) & INLINE_BYTES;
    }

    /** The words in which a long key is kept. The last is never full, so there is no case without a tail. */
    static int wordCount(long high) {
        return ((int) high >>> 3) + 1;
    }

    /** Copies a key's bytes to the start of {@code into}, or of a larger array, and returns that array. */
    static byte[] bytes(long low, long high, long[] apart, int offset, byte[] into) {
        int needed = byteCount(high) + 2 * Long.BYTES;
        byte[] bytes = into.length < needed ? new byte[needed] : into;
        if (high < 0) {
            for (int word = 0; word < wordCount(high); word++) {
                Words.set(bytes, word * Long.BYTES, apart[offset + word]);
            }
        } else {
            Words.set(bytes, 0, low);
            Words.set(bytes, Long.BYTES, high);
        }
        return bytes;
    }

    /** A string's UTF-8, or null if it has a lone surrogate. */
    static byte[] utf8(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new String(bytes, StandardCharsets.UTF_8).equals(text) ? bytes : null;
    }

    static boolean isText(long high) {
        return (high & (BUILT | INTEGER)) == 0;
    }

    static Object value(long low, long high, long[] apart, int offset) {
        if (high == INTEGER) {
            return low;
        }
        byte[] bytes = bytes(low, high, apart, offset, new byte[0]);
        return isText(high) ? new String(bytes, 0, byteCount(high), StandardCharsets.UTF_8) : KeyBuilder.read(bytes);
    }
}
