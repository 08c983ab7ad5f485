package redlib.kernel;

import java.io.IOException;

/** Takes the records that Python has to map. None of their values has been counted. */
@FunctionalInterface
public interface HandBacks {
    /** Takes a record's position in its input, and its bytes with their line end. */
    void add(long position, byte[] record) throws IOException;
}
