package redlib;

import java.util.Arrays;

/** Python's {@code bytes}: a byte string that cannot change and, unlike an array, is equal by content. */
public final class Bytes implements Comparable<Bytes> {
    final byte[] content;

    /** Takes the array over; the caller must not change it afterwards. */
    Bytes(byte[] content) {
        this.content = content;
    }

    /** Returns a byte string with a copy of the array's content. */
    public static Bytes of(byte[] content) {
        return new Bytes(content.clone());
    }

    /** Returns a copy of the content. */
    public byte[] toArray() {
        return content.clone();
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(content, other.content);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bytes && Arrays.equals(content, ((Bytes) other).content);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(content);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("h'");
        for (byte b : content) {
            text.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
        }
        return text.append('\'').toString();
    }
}
