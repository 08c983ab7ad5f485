package redlib.spark;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A kind and some bytes, each after its length: an element of an RDD that Java and Python both read. */
final class Message {
    final String kind;
    final byte[] content;

    Message(byte[] encoded) {
        ByteBuffer buffer = ByteBuffer.wrap(encoded);
        kind = new String(field(buffer), StandardCharsets.UTF_8);
        content = field(buffer);
    }

    static byte[] encode(String kind, byte[] content) {
        byte[] name = kind.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(2 * Integer.BYTES + name.length + content.length)
            .putInt(name.length).put(name).putInt(content.length).put(content).array();
    }

    private static byte[] field(ByteBuffer buffer) {
        byte[] field = new byte[buffer.getInt()];
        buffer.get(field);
        return field;
    }
}
