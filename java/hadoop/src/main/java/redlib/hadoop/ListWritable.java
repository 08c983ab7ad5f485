package redlib.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.Writable;

/**
 * An array whose items may be of different classes. Sets, lists and tuples inside a result are written as this, since
 * Hadoop cannot read a bare {@link ArrayWritable} back. It also serves as a job's output class, for {@code Each}.
 */
public final class ListWritable extends ArrayWritable {
    /** Makes an empty array. */
    public ListWritable() {
        super(Writable.class, new Writable[0]);
    }

    /** Writes a map from position to item, because a {@link MapWritable} records its items' classes. */
    @Override
    public void write(DataOutput out) throws IOException {
        MapWritable items = new MapWritable();
        for (Writable item : get()) {
            items.put(new IntWritable(items.size()), item);
        }
        items.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        MapWritable items = new MapWritable();
        items.readFields(in);
        Writable[] read = new Writable[items.size()];
        Arrays.setAll(read, position -> items.get(new IntWritable(position)));
        set(read);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ListWritable && Arrays.equals(get(), ((ListWritable) other).get());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(get());
    }

    @Override
    public String toString() {
        return Arrays.toString(get());
    }
}
