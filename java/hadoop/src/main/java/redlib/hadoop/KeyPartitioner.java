package redlib.hadoop;

import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.util.ReflectionUtils;

/** Asks the job's own partitioner, which gets null for a value: a state is not of the type that it declares. */
public final class KeyPartitioner extends Partitioner<Object, StateWritable> implements Configurable {
    static final String WRAPPED = "redlib.installed.partitioner.class";

    private Configuration conf;
    private Partitioner<Object, Object> wrapped;

    /** For Hadoop. */
    public KeyPartitioner() {}

    @Override
    @SuppressWarnings("unchecked")
    public void setConf(Configuration configuration) {
        conf = configuration;
        wrapped = (Partitioner<Object, Object>) ReflectionUtils.newInstance(conf.getClass(WRAPPED, null), conf);
    }

    @Override
    public Configuration getConf() {
        return conf;
    }

    @Override
    public int getPartition(Object key, StateWritable state, int partitions) {
        try {
            return wrapped.getPartition(key, null, partitions);
        } catch (NullPointerException e) {
            throw new IllegalStateException(wrapped.getClass().getName() + " seems to look at values. A reduction needs"
                + " all of a key's values in one partition, so a partitioner may look only at keys.", e);
        }
    }
}
