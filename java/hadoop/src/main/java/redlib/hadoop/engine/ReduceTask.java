package redlib.hadoop.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.PipeReducer;
import redlib.cluster.JobPlan;
import redlib.cluster.Merger;

/** Writes a {@link Merger}'s blocks. Those of a reduction written in Python first go through it, under Streaming. */
public final class ReduceTask implements Reducer<BytesWritable, BytesWritable, Text, BytesWritable> {
    /** Merges what a map task wrote for one bucket at different times. */
    public static final class Combiner implements Reducer<BytesWritable, BytesWritable, BytesWritable, BytesWritable> {
        private JobConf conf;
        private Merger merger;

        @Override
        public void configure(JobConf job) {
            conf = job;
            merger = new Merger(Settings.of(job).plan(), null, null);
        }

        @Override
        public void reduce(BytesWritable key, Iterator<BytesWritable> values,
                OutputCollector<BytesWritable, BytesWritable> output, Reporter reporter) throws IOException {
            BytesWritable same = new BytesWritable(key.copyBytes());
            List<byte[]> copies = new ArrayList<>();
            values.forEachRemaining(value -> copies.add(value.copyBytes()));
            Signals.reporting(conf, () -> {
                for (byte[] value : merger.combine(copies)) {
                    output.collect(same, new BytesWritable(value));
                }
            });
        }

        @Override
        public void close() {}
    }

    private JobConf conf;
    private Settings settings;
    private JobPlan plan;
    private Merger merger;
    private OutputCollector<Text, BytesWritable> output;
    private Reporter reporter;
    private PipeReducer streaming;
    private Python python;
    private boolean failed;

    @Override
    public void configure(JobConf job) {
        conf = job;
        settings = Settings.of(job);
        plan = settings.plan();
        merger = new Merger(plan, new HadoopStorage(job), this::take);
    }

    @Override
    public void reduce(BytesWritable key, Iterator<BytesWritable> values,
            OutputCollector<Text, BytesWritable> collector, Reporter taskReporter) throws IOException {
        output = collector;
        reporter = taskReporter;
        failed = true;
        Signals.reporting(conf, () -> {
            while (values.hasNext()) {
                merger.add(key.getBytes(), values.next().copyBytes());
            }
        });
        failed = false;
    }

    /** Hadoop calls this after a failure too. */
    @Override
    public void close() throws IOException {
        if (!failed) {
            Signals.reporting(conf, () -> {
                merger.finish();
                if (python != null) {
                    python.call(streaming::close);
                    python.checkDone();
                }
            });
        }
    }

    private void take(String kind, byte[] block) throws IOException {
        if (plan.reducesInJava() || kind.equals("note")) {
            write(kind, block);
            return;
        }
        if (python == null) {
            python = new Python(this::write, () -> {}, reporter);
            streaming = new PipeReducer();
            Python.start(conf, () -> streaming.configure(Python.configure(conf, "reduce")));
            try (HadoopStorage storage = new HadoopStorage(conf)) {
                send(settings.program(storage));
            }
        }
        send(block);
    }

    private void send(byte[] content) throws IOException {
        Iterator<BytesWritable> one = List.of(new BytesWritable(content)).iterator();
        python.call(() -> streaming.reduce(Python.kind("parts"), one, python, reporter));
    }

    private synchronized void write(String kind, byte[] block) throws IOException {
        output.collect(new Text(kind), new BytesWritable(block));
    }
}
