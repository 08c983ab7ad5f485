package redlib.cluster;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** What passes between Java and Python: a kind and some bytes, each after its length. */
public final class Message {
    /** Takes messages. */
    @FunctionalInterface
    public interface Sink {
        void accept(String kind, byte[] content) throws IOException;
    }

    public final String kind;
    public final byte[] content;

    /** Reads the next one. */
    public Message(DataInput in) throws IOException {
        kind = new String(field(in), StandardCharsets.UTF_8);
        content = field(in);
    }

    /** Reads what {@link #encode} gave. */
    public static Message decode(byte[] encoded) throws IOException {
        return new Message(new DataInputStream(new ByteArrayInputStream(encoded)));
    }

    /** Returns a message's bytes. */
    public static byte[] encode(String kind, byte[] content) {
        byte[] name = kind.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(2 * Integer.BYTES + name.length + content.length)
            .putInt(name.length).put(name).putInt(content.length).put(content).array();
    }

    private static byte[] field(DataInput in) throws IOException {
        byte[] field = new byte[in.readInt()];
        in.readFully(field);
        return field;
    }
}
