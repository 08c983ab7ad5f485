package redlib;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** UTF-8 in which a lone surrogate is three bytes, as in Python's {@code surrogatepass}. The JDK's loses it. */
final class Utf8 {
    private Utf8() {}

    static byte[] encode(String text) {
        ByteArrayOutputStream bytes = null;
        int written = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (!Character.isSurrogate(unit)) {
                continue;
            }
            if (text.codePointAt(i) != unit) {
                i++;
                continue;
            }
            bytes = bytes == null ? new ByteArrayOutputStream() : bytes;
            bytes.writeBytes(text.substring(written, i).getBytes(StandardCharsets.UTF_8));
            bytes.writeBytes(new byte[] {(byte) 0xED, (byte) (0x80 | unit >> 6 & 0x3F), (byte) (0x80 | unit & 0x3F)});
            written = i + 1;
        }
        byte[] rest = text.substring(written).getBytes(StandardCharsets.UTF_8);
        if (bytes == null) {
            return rest;
        }
        bytes.writeBytes(rest);
        return bytes.toByteArray();
    }

    /** Returns the text, or null if the bytes are malformed. */
    static String decode(byte[] data, int offset, int length) {
        String usual = new String(data, offset, length, StandardCharsets.UTF_8);
        if (usual.indexOf('\uFFFD') < 0) {
            return usual;
        }
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(data, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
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
