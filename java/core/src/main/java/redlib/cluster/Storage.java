package redlib.cluster;

import java.io.IOException;
import java.util.List;
import redlib.kernel.Input;

/** Files, as a task reaches them. */
public interface Storage {
    /** The bytes of a file, which need stay readable only until the next call. */
    Input open(String location) throws IOException;

    /** Writes a new file, which appears only once it is whole. */
    void publish(String location, byte[] content) throws IOException;

    /** The bytes at {@code [location, position, length]}. */
    default byte[] read(List<?> range) throws IOException {
        byte[] data = new byte[Math.toIntExact((Long) range.get(2))];
        open((String) range.get(0)).readFully((Long) range.get(1), data, 0, data.length);
        return data;
    }
}
