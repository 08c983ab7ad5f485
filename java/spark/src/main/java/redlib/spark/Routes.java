package redlib.spark;

import java.util.Arrays;
import java.util.Comparator;
import org.apache.spark.Partitioner;
import redlib.cluster.Shuffle;

/** Where the pairs of a {@link Shuffle} go, and in what order. */
final class Routes extends Partitioner implements Comparator<byte[]> {
    private static final long serialVersionUID = 1L;

    private final int partitions;
    private final int fanIn;

    /** With a {@code fanIn} of 0 pairs go by bucket. Otherwise a partition takes that many consecutive tasks. */
    Routes(int partitions, int fanIn) {
        this.partitions = partitions;
        this.fanIn = fanIn;
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    public int getPartition(Object key) {
        byte[] bytes = (byte[]) key;
        return fanIn == 0 ? Shuffle.partition(bytes, partitions) : Shuffle.task(bytes) / fanIn;
    }

    @Override
    public int compare(byte[] first, byte[] second) {
        return Arrays.compareUnsigned(first, second);
    }
}
