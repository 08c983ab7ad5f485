package redlib.kernel;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Bytes that can be read at any position: all that a reader knows of where its data lives. */
@FunctionalInterface
public interface Input {
    /** Reads exactly {@code length} bytes, or throws. */
    void readFully(long position, byte[] into, int offset, int length) throws IOException;

    static Input of(ByteBuffer buffer) {
        return (position, into, offset, length) ->
            buffer.duplicate().position(Math.toIntExact(position)).get(into, offset, length);
    }

    static Input of(FileChannel file) {
        return (position, into, offset, length) -> {
            ByteBuffer rest = ByteBuffer.wrap(into, offset, length);
            while (rest.hasRemaining()) {
                if (file.read(rest, position + rest.position() - offset) < 0) {
                    throw new EOFException("the file became shorter while it was being read");
                }
            }
        };
    }
}
