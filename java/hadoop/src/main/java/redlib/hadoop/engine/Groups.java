package redlib.hadoop.engine;

import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Partitioner;
import redlib.cluster.Shuffle;

/** Partitions and groups keys as {@link Shuffle} asks. {@code BytesWritable} already sorts as it asks. */
public final class Groups implements Partitioner<BytesWritable, BytesWritable>, RawComparator<BytesWritable> {
    @Override
    public void configure(JobConf job) {}

    @Override
    public int getPartition(BytesWritable key, BytesWritable value, int partitions) {
        return Shuffle.partition(key.getBytes(), key.getLength(), partitions);
    }

    /** Compares serialized keys, which start with their length. */
    @Override
    public int compare(byte[] first, int firstStart, int firstLength, byte[] second, int start, int length) {
        int skip = Integer.BYTES;
        return compareGroups(first, firstStart + skip, firstLength - skip, second, start + skip, length - skip);
    }

    @Override
    public int compare(BytesWritable first, BytesWritable second) {
        return compareGroups(first.getBytes(), 0, first.getLength(), second.getBytes(), 0, second.getLength());
    }

    private static int compareGroups(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
        return Arrays.compareUnsigned(a, aStart, aStart + Shuffle.groupLength(a, aStart, aLength),
            b, bStart, bStart + Shuffle.groupLength(b, bStart, bLength));
    }
}
