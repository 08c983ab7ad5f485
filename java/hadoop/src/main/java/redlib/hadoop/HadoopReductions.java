package redlib.hadoop;

import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.util.ClassUtil;
import redlib.Fold;
import redlib.Reductions;

/**
 * Makes a reduction the combiner and the reducer of an existing job.
 *
 * <pre>{@code
 * job.setMapperClass(Readings.class);
 * job.setOutputKeyClass(Text.class);
 * job.setOutputValueClass(DoubleWritable.class);
 * HadoopReductions.install(job, "MapUnion(DoubleAverage())");
 * }</pre>
 *
 * <p>The outer {@code MapUnion} stands for Hadoop's key. Map tasks combine in memory and shuffle the reduction's
 * state, so a mean is right however often the combiner runs. The job's output types stay its own.
 */
public final class HadoopReductions {
    private static final String SHIPPED_JARS = "tmpjars";

    private HadoopReductions() {}

    /**
     * Installs the reduction that {@link Reductions#parse} gives for a spec. Call it after the job's own settings.
     *
     * @throws IllegalArgumentException if the spec is malformed, or as {@link #install(Job, Fold)}
     */
    public static void install(Job job, String spec) {
        install(job, Reductions.parse(spec));
    }

    /**
     * Installs a reduction. Call it after the job's own settings. A job that it refuses is left as it was.
     *
     * @throws IllegalArgumentException if the reduction depends on order, cannot be sent to the tasks, or does not fit
     *     the job's types
     */
    public static void install(Job job, Fold<?, ?> reduction) {
        Configuration conf = job.getConfiguration();
        if (conf.get("mapred.mapper.class") != null) {
            throw new IllegalArgumentException("the job's mapper uses the old mapred API; set StreamingReducer as its"
                + " reducer instead");
        }
        if (job.getNumReduceTasks() == 0) {
            throw new IllegalArgumentException("the job has no reduce tasks, and a reduction needs at least one");
        }
        try {
            if (CombiningMapper.class.equals(job.getMapperClass())) {
                throw new IllegalArgumentException("the job already has a reduction installed");
            }
            Installed installed = new Installed(reduction, job.getMapOutputValueClass(), conf);
            boolean takesWritables = TypeCheck.run(installed, job);
            installed.store(conf, takesWritables);
            wrap(job, installed.keyed);
        } catch (ClassNotFoundException | IOException e) {
            throw new IllegalArgumentException("cannot install " + reduction + ": " + e, e);
        }
        if (!TaskMemory.isLocal(conf)) {
            shipJars(job);
        }
    }

    private static void wrap(Job job, boolean keyed) throws ClassNotFoundException {
        Configuration conf = job.getConfiguration();
        conf.setClass(CombiningMapper.WRAPPED, job.getMapperClass(), Mapper.class);
        job.setMapperClass(CombiningMapper.class);
        if (keyed && !HashPartitioner.class.equals(job.getPartitionerClass())) {
            conf.setClass(KeyPartitioner.WRAPPED, job.getPartitionerClass(), Partitioner.class);
            job.setPartitionerClass(KeyPartitioner.class);
        } else {
            job.setPartitionerClass(HashPartitioner.class);
        }
        job.setMapOutputKeyClass(job.getOutputKeyClass());
        job.setMapOutputValueClass(StateWritable.class);
        job.setCombinerClass(StateReducer.Combiner.class);
        job.setReducerClass(StateReducer.class);
    }

    /** Sends RedLib's jars along, unless they are inside the job's own. */
    private static void shipJars(Job job) {
        Collection<String> already = job.getConfiguration().getStringCollection(SHIPPED_JARS);
        Set<String> jars = new LinkedHashSet<>(already);
        for (Class<?> type : new Class<?>[] {Fold.class, HadoopReductions.class}) {
            String jar = ClassUtil.findContainingJar(type);
            if (jar != null && !jar.equals(job.getJar())
                    && already.stream().noneMatch(other -> other.endsWith("/" + new File(jar).getName()))) {
                jars.add(new File(jar).toURI().toString());
            }
        }
        if (!jars.isEmpty()) {
            job.getConfiguration().setStrings(SHIPPED_JARS, jars.toArray(new String[0]));
        }
    }
}
