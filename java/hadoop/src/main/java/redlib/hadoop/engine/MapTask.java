package redlib.hadoop.engine;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.PipeMapRunner;
import redlib.Cbor;
import redlib.cluster.CompiledTask;
import redlib.cluster.Shuffle;
import redlib.cluster.Storage;
import redlib.hadoop.TaskMemory;
import redlib.hadoop.engine.TaskFormat.Task;

/** Runs one planned task: with the compiled mapper, or with Python under Streaming. */
public final class MapTask implements MapRunnable<Task, NullWritable, BytesWritable, BytesWritable> {
    private static final String COUNTERS = "RedLib";
    private static final byte[] END = {};

    private JobConf conf;
    private Settings settings;
    private Task task;
    private RecordReader<Task, NullWritable> input;
    private Reporter reporter;

    @Override
    public void configure(JobConf job) {
        conf = job;
        settings = Settings.of(job);
    }

    @Override
    public void run(RecordReader<Task, NullWritable> reader, OutputCollector<BytesWritable, BytesWritable> output,
            Reporter taskReporter) throws IOException {
        input = reader;
        reporter = taskReporter;
        task = reader.createKey();
        Shuffle shuffle = new Shuffle(settings.plan(), task.index,
            (key, value) -> output.collect(new BytesWritable(key), new BytesWritable(value)));
        Signals.reporting(conf, () -> {
            try (HadoopStorage storage = new HadoopStorage(conf)) {
                byte[] program = settings.program(storage);
                byte[] work = settings.read(storage, task.span());
                if (settings.compiled()) {
                    runCompiled(program, (List<?>) Cbor.decode(work), storage, shuffle);
                } else {
                    runPython(program, work, storage, shuffle);
                }
            }
        });
    }

    private void runCompiled(byte[] program, List<?> chunks, Storage storage, Shuffle shuffle) throws IOException {
        CompiledTask compiled = new CompiledTask(program, TaskMemory.tableBytes(conf), shuffle,
            (kind, handedBack) -> Signals.send(conf, kind, List.of(task.index, handedBack)));
        compiled.run(chunks, storage, this::advance);
        reporter.incrCounter(COUNTERS, "Records mapped in Java", compiled.recordCount());
        reporter.incrCounter(COUNTERS, "Records handed back", compiled.handBackCount());
    }

    /** Python is sent the job and its task, and then asks for the bytes that it wants to read. */
    private void runPython(byte[] program, byte[] work, Storage storage, Shuffle shuffle) throws IOException {
        BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>(List.of(program, work));
        Python python = new Python((kind, content) -> {
            if (kind.equals("read")) {
                replies.add(storage.read((List<?>) Cbor.decode(content)));
            } else if (kind.equals("progress")) {
                List<?> progress = (List<?>) Cbor.decode(content);
                advance((Double) progress.get(0));
                reporter.incrCounter(COUNTERS, "Records mapped in Python", (Long) progress.get(1));
            } else {
                shuffle.take(kind, content);
            }
        }, () -> replies.add(END), reporter);
        PipeMapRunner<BytesWritable, BytesWritable, BytesWritable, BytesWritable> streaming = new PipeMapRunner<>();
        Python.start(conf, () -> streaming.configure(Python.configure(conf, "map")));
        python.call(() -> streaming.run(feed(replies), python, reporter));
        python.checkDone();
    }

    private static Feed<BytesWritable, BytesWritable> feed(BlockingQueue<byte[]> replies) {
        return new Feed<>(Python.kind("reply"), new BytesWritable()) {
            @Override
            public boolean next(BytesWritable key, BytesWritable value) throws IOException {
                try {
                    byte[] reply = replies.take();
                    value.set(reply, 0, reply.length);
                    return reply != END;
                } catch (InterruptedException e) {
                    throw new InterruptedIOException("the task was stopped");
                }
            }
        };
    }

    private void advance(double share) {
        task.progress = (float) share;
        try {
            input.next(task, NullWritable.get());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
