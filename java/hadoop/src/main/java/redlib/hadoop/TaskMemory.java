package redlib.hadoop;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** How much a map task may combine in memory before it writes to the shuffle. */
public final class TaskMemory {
    /** The property that sets the cap, in bytes or with a suffix: {@code 64m}. */
    public static final String PROPERTY = "redlib.map.table.size";

    private static final long LEAST = 1 << 20;
    private static final long MOST = 512 << 20;

    private TaskMemory() {}

    /** Returns the cap in bytes. The default is a quarter of the heap that Hadoop's sort buffer leaves. */
    public static long tableBytes(Configuration conf) {
        int tasks = isLocal(conf) ? conf.getInt(LocalJobRunner.LOCAL_MAX_MAPS, 1) : 1;
        long sortBuffer = conf.getLong(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB) << 20;
        long share = (Runtime.getRuntime().maxMemory() / Math.max(1, tasks) - sortBuffer) / 4;
        return conf.getLongBytes(PROPERTY, Math.max(LEAST, Math.min(MOST, share)));
    }

    /** Tells whether jobs run on Hadoop's local runner, whose tasks share one JVM. */
    public static boolean isLocal(Configuration conf) {
        return MRConfig.LOCAL_FRAMEWORK_NAME.equals(conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME));
    }
}
