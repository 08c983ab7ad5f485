package redlib;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** UTF-8 in which a lone surrogate is three bytes, as in Python's {@code surrogatepass}. The JDK's loses it. */
public final class Surrogates {
    private Surrogates() {}

    /** Returns the position of the next surrogate that is not half of a pair, or -1. */
    public static int nextLone(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (text.codePointAt(i) == text.charAt(i)) {
                    return i;
                }
                i++;
            }
        }
        return -1;
    }

    /** Spells out lone surrogates, for a message: JPype crashes on an exception whose text has one. */
    static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        int written = 0;
        for (int lone = nextLone(text, 0); lone >= 0; lone = nextLone(text, written)) {
            escaped.append(text, written, lone).append("\\u").append(Integer.toHexString(text.charAt(lone)));
            written = lone + 1;
        }
        return escaped.append(text, written, text.length()).toString();
    }

    static byte[] encode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int written = 0;
        for (int lone = nextLone(text, 0); lone >= 0; lone = nextLone(text, written)) {
            char unit = text.charAt(lone);
            bytes.writeBytes(text.substring(written, lone).getBytes(StandardCharsets.UTF_8));
            bytes.writeBytes(new byte[] {(byte) 0xED, (byte) (0x80 | unit >> 6 & 0x3F), (byte) (0x80 | unit & 0x3F)});
            written = lone + 1;
        }
        bytes.writeBytes(text.substring(written).getBytes(StandardCharsets.UTF_8));
        return bytes.toByteArray();
    }

    /** Returns the text, or null if the bytes are malformed in any other way. */
    static String decode(byte[] data) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(data);
        CharBuffer out = CharBuffer.allocate(data.length);
        while (decoder.decode(in, out, true).isError()) {
            int bits = in.remaining() < 3 ? 0 : (in.get() & 0xFF) << 16 | in.getChar();
            if ((bits & 0xFFE0C0) != 0xEDA080) {
                return null;
            }
            out.put((char) (0xD000 | bits >> 2 & 0xFC0 | bits & 0x3F));
        }
        return out.flip().toString();
    }
}
