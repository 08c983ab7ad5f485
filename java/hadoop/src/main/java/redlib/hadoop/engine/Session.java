package redlib.hadoop.engine;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import redlib.cluster.Merger;
import redlib.hadoop.TaskMemory;

/** One job, from its staging folder to its output. Closing it kills the job and removes what was staged. */
final class Session {
    private final Configuration conf;
    private final HadoopStorage storage;
    private final String staging;
    private final Set<String> signalsSeen = new HashSet<>();
    private Settings settings;
    private Path signals;
    private Job job;
    private int nextPart;
    private SequenceFile.Reader part;

    /** The local runner stages in the folder given, and a cluster in the user's private staging area. */
    Session(Configuration conf, String localFolder) throws IOException, InterruptedException {
        this.conf = conf;
        storage = new HadoopStorage(conf);
        if (TaskMemory.isLocal(conf)) {
            staging = localFolder;
            return;
        }
        Cluster cluster = new Cluster(conf);
        try {
            Path folder = new Path(JobSubmissionFiles.getStagingDir(cluster, conf), "redlib-" + UUID.randomUUID());
            staging = storage.fileSystem(folder).makeQualified(folder).toString();
        } finally {
            cluster.close();
        }
    }

    String staging() {
        return staging;
    }

    /** Submits the job, and gives its name in Hadoop and the page on which to follow it. */
    List<String> submit(Map<?, ?> values, Map<?, ?> properties)
            throws IOException, InterruptedException, ClassNotFoundException {
        settings = new Settings(values);
        signals = HadoopStorage.path(settings.signals());
        // This refuses a spec that names a missing class, which would fail every task.
        new Merger(settings.plan(), storage, null);
        JobConf jobConf = new JobConf(conf);
        properties.forEach((name, value) -> jobConf.set((String) name, (String) value));
        settings.store(jobConf);
        jobConf.setUseNewMapper(false);
        jobConf.setUseNewReducer(false);
        jobConf.setInputFormat(TaskFormat.class);
        jobConf.setMapRunnerClass(MapTask.class);
        jobConf.setMapOutputKeyClass(BytesWritable.class);
        jobConf.setMapOutputValueClass(BytesWritable.class);
        jobConf.setPartitionerClass(Routes.class);
        if (settings.plan().combines()) {
            jobConf.setCombinerClass(ReduceTask.Combiner.class);
        }
        jobConf.setReducerClass(ReduceTask.class);
        jobConf.setOutputKeyClass(Text.class);
        jobConf.setOutputValueClass(BytesWritable.class);
        jobConf.setOutputFormat(SequenceFileOutputFormat.class);
        FileOutputFormat.setOutputPath(jobConf, settings.output());
        storage.fileSystem(signals).mkdirs(signals);
        Job submitted = Job.getInstance(jobConf);
        submitted.submit();
        job = submitted;
        return List.of(job.getJobID().toString(), job.getTrackingURL());
    }

    /** The job's state, the shares of its maps and reduces that are done, why it failed, counters and new signals. */
    List<Object> poll() throws IOException, InterruptedException {
        JobStatus status = job.getStatus();
        return Arrays.asList(status.getState().name(), status.getMapProgress(), status.getReduceProgress(),
            status.getFailureInfo(), counters(), newSignals());
    }

    private Map<String, Long> counters() throws IOException {
        Map<String, Long> values = new LinkedHashMap<>();
        Counters counters = job.getCounters();
        for (CounterGroup group : counters == null ? new Counters() : counters) {
            for (Counter counter : group) {
                values.put(counter.getDisplayName(), counter.getValue());
            }
        }
        return values;
    }

    private Map<String, byte[]> newSignals() throws IOException {
        Map<String, byte[]> fresh = new LinkedHashMap<>();
        FileSystem system = storage.fileSystem(signals);
        for (FileStatus file : system.listStatus(signals, path -> !path.getName().startsWith("."))) {
            if (signalsSeen.add(file.getPath().getName())) {
                try (InputStream in = system.open(file.getPath())) {
                    fresh.put(file.getPath().getName(), in.readAllBytes());
                }
            }
        }
        return fresh;
    }

    /** The kind and the bytes of the next block of output, or null after the last. */
    List<Object> nextBlock() throws IOException {
        Text kind = new Text();
        BytesWritable block = new BytesWritable();
        while (part == null || !part.next(kind, block)) {
            closePart();
            if (nextPart == job.getNumReduceTasks()) {
                return null;
            }
            Path file = new Path(settings.output(), String.format(Locale.ROOT, "part-%05d", nextPart++));
            part = new SequenceFile.Reader(conf, SequenceFile.Reader.file(file));
        }
        return List.of(kind.toString(), block.copyBytes());
    }

    private void closePart() throws IOException {
        if (part != null) {
            part.close();
            part = null;
        }
    }

    /** Tells whether tasks may still be running in this JVM, which only its end is sure to stop. */
    boolean close() throws IOException {
        boolean unfinished = job != null && !job.isComplete();
        try {
            closePart();
            if (unfinished) {
                job.killJob();
            }
        } finally {
            if (!TaskMemory.isLocal(conf)) {
                storage.fileSystem(HadoopStorage.path(staging)).delete(HadoopStorage.path(staging), true);
            }
            if (job != null) {
                job.close();
            }
        }
        return unfinished && TaskMemory.isLocal(conf);
    }
}
