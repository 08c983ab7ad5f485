package redlib.hadoop.engine;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.PipeReducer;
import redlib.cluster.Merger;

/** Writes a {@link Merger}'s blocks. Those of a reduction written in Python first go through it, under Streaming. */
public final class ReduceTask implements Reducer<BytesWritable, BytesWritable, Text, BytesWritable> {
    /** Merges what a map task wrote for one key at different times. */
    public static final class Combiner implements Reducer<BytesWritable, BytesWritable, BytesWritable, BytesWritable> {
        private JobConf conf;
        private Merger merger;

        @Override
        public void configure(JobConf job) {
            conf = job;
            merger = Settings.of(job).newMerger();
        }

        @Override
        public void reduce(BytesWritable key, Iterator<BytesWritable> values,
                OutputCollector<BytesWritable, BytesWritable> output, Reporter reporter) throws IOException {
            Signals.reporting(conf, () -> merger.combine(key.copyBytes(), copies(values),
                (same, value) -> output.collect(new BytesWritable(same), new BytesWritable(value))));
        }

        @Override
        public void close() {}
    }

    private JobConf conf;
    private Settings settings;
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
        merger = settings.newMerger();
    }

    @Override
    public void reduce(BytesWritable key, Iterator<BytesWritable> values,
            OutputCollector<Text, BytesWritable> collector, Reporter taskReporter) throws IOException {
        output = collector;
        reporter = taskReporter;
        failed = true;
        Signals.reporting(conf, () -> merger.reduce(key.copyBytes(), copies(values), this::take));
        failed = false;
    }

    /** Hadoop calls this after a failure too. */
    @Override
    public void close() throws IOException {
        if (!failed) {
            Signals.reporting(conf, () -> {
                merger.flush(this::take);
                if (python != null) {
                    python.call(streaming::close);
                    python.checkDone();
                }
            });
        }
    }

    private void take(String kind, byte[] block) throws IOException {
        if (settings.reducesInJava() || kind.equals("note")) {
            write(kind, block);
            return;
        }
        if (python == null) {
            python = new Python(this::write, () -> {}, reporter);
            streaming = new PipeReducer();
            Python.start(conf, () -> streaming.configure(Python.configure(conf, "reduce")));
            try (Storage storage = new Storage(conf)) {
                send(settings.plan(storage));
            }
        }
        send(block);
    }

    private void send(byte[] content) throws IOException {
        Iterator<BytesWritable> one = List.of(new BytesWritable(content)).iterator();
        python.call(() -> streaming.reduce(Python.kind("block"), one, python, reporter));
    }

    private synchronized void write(String kind, byte[] block) throws IOException {
        output.collect(new Text(kind), new BytesWritable(block));
    }

    /** Hadoop fills one object with each value in turn. */
    private static Iterator<byte[]> copies(Iterator<BytesWritable> values) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return values.hasNext();
            }

            @Override
            public byte[] next() {
                return values.next().copyBytes();
            }
        };
    }
}
