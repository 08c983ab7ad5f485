package redlib.hadoop.engine;

import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Partitioner;
import redlib.cluster.Shuffle;

/** Where the pairs of a {@link Shuffle} go. {@code BytesWritable} already sorts as that asks. */
public final class Routes implements Partitioner<BytesWritable, BytesWritable> {
    @Override
    public void configure(JobConf job) {}

    @Override
    public int getPartition(BytesWritable key, BytesWritable value, int partitions) {
        return Shuffle.partition(key.getBytes(), partitions);
    }
}
