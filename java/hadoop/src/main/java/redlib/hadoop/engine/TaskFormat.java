package redlib.hadoop.engine;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** One split for each task that Python planned. Hadoop reads no records: a split only says where its task is. */
public final class TaskFormat implements InputFormat<TaskFormat.Task, NullWritable> {
    /** A task's number and its span of the spool. */
    public static final class Task implements InputSplit {
        int index;
        /** The share that is done, which Hadoop looks at whenever a record is asked for. */
        volatile float progress;

        private long offset;
        private long length;
        private String[] hosts = {};

        List<Long> span() {
            return List.of(offset, length);
        }

        /** Hadoop starts the longest splits first, so equal lengths keep input order. */
        @Override
        public long getLength() {
            return 1;
        }

        @Override
        public String[] getLocations() {
            return hosts;
        }

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeInt(index);
            out.writeLong(offset);
            out.writeLong(length);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            index = in.readInt();
            offset = in.readLong();
            length = in.readLong();
        }
    }

    @Override
    public InputSplit[] getSplits(JobConf conf, int wish) throws IOException {
        Settings settings = Settings.of(conf);
        Path[] inputs = settings.fileSystems().stream().map(url -> new Path((String) url)).toArray(Path[]::new);
        TokenCache.obtainTokensForNamenodes(conf.getCredentials(), inputs, conf);
        try (HadoopStorage storage = new HadoopStorage(conf)) {
            List<?> planned = settings.tasks(storage);
            Task[] tasks = new Task[planned.size()];
            for (int i = 0; i < tasks.length; i++) {
                List<?> entry = (List<?>) planned.get(i);
                tasks[i] = new Task();
                tasks[i].index = i;
                tasks[i].offset = (Long) entry.get(0);
                tasks[i].length = (Long) entry.get(1);
                tasks[i].hosts = hosts(storage, (String) entry.get(2), (Long) entry.get(3));
            }
            return tasks;
        }
    }

    private static String[] hosts(HadoopStorage storage, String location, long position) throws IOException {
        if (location == null || HadoopStorage.isLocal(location)) {
            return new String[0];
        }
        Path file = HadoopStorage.path(location);
        BlockLocation[] blocks = storage.fileSystem(file).getFileBlockLocations(file, position, 1);
        return blocks.length == 0 ? new String[0] : blocks[0].getHosts();
    }

    @Override
    public RecordReader<Task, NullWritable> getRecordReader(InputSplit split, JobConf conf, Reporter reporter) {
        Task task = (Task) split;
        return new Feed<>(task, NullWritable.get()) {
            @Override
            public boolean next(Task key, NullWritable value) {
                return false;
            }

            @Override
            public float getProgress() {
                return task.progress;
            }
        };
    }
}
