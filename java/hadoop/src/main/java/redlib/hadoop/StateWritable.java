package redlib.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/** One key's partial state on its way through the shuffle. Only the job that wrote it can read it. */
public final class StateWritable implements Writable {
    private byte[] saved = {};

    /** Makes an empty one, for Hadoop to fill. */
    public StateWritable() {}

    byte[] get() {
        return saved;
    }

    StateWritable set(byte[] bytes) {
        saved = bytes;
        return this;
    }

    @Override
    public void write(DataOutput out) throws IOException {
        JavaValues.writeBytes(out, saved);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        saved = JavaValues.readBytes(in);
    }
}
