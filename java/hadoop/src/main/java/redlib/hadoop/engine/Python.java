package redlib.hadoop.engine;

import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.PipeMapRed;
import org.apache.hadoop.streaming.PipeMapper;
import org.apache.hadoop.streaming.io.InputWriter;
import org.apache.hadoop.streaming.io.OutputReader;
import org.apache.hadoop.streaming.io.RawBytesInputWriter;
import org.apache.hadoop.streaming.io.RawBytesOutputReader;
import redlib.cluster.Message;

/**
 * A Python process under Hadoop Streaming. Each {@code rawbytes} pair is a message: a kind and its content. This
 * class takes the messages that any task may send, and passes on the rest.
 */
final class Python implements OutputCollector<BytesWritable, BytesWritable> {
    /** The process failed. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1L;

        private final byte[] pickle;

        Failure(String message, byte[] pickle, Throwable cause) {
            super(message, cause);
            this.pickle = pickle;
        }

        Object content() {
            return pickle;
        }
    }

    /** Sends each message at once, since Python may be waiting for it. */
    public static final class Writer extends RawBytesInputWriter {
        private DataOutputStream out;

        @Override
        public void initialize(PipeMapRed pipe) throws IOException {
            super.initialize(pipe);
            out = (DataOutputStream) pipe.getClientOutput();
        }

        @Override
        public void writeValue(Writable value) throws IOException {
            super.writeValue(value);
            out.flush();
        }
    }

    /** Adds a last message when the output ends, or a task could wait for ever on a process that has died. */
    public static final class Reader extends RawBytesOutputReader {
        private boolean ended;

        @Override
        public boolean readKeyValue() {
            if (ended) {
                return false;
            }
            try {
                ended = !super.readKeyValue();
            } catch (IOException cutShort) {
                ended = true;
            }
            return true;
        }

        @Override
        public BytesWritable getCurrentKey() throws IOException {
            return ended ? kind(ENDED) : super.getCurrentKey();
        }

        @Override
        public BytesWritable getCurrentValue() throws IOException {
            return ended ? new BytesWritable() : super.getCurrentValue();
        }
    }

    private static final String ENDED = "ended";

    private final Message.Sink sink;
    private final Runnable atEnd;
    private final Reporter reporter;
    private volatile boolean done;
    private volatile byte[] pickledError;
    private volatile String errorText;
    private volatile Throwable sinkFailure;

    /** The sink and {@code atEnd} are called on Streaming's thread. */
    Python(Message.Sink sink, Runnable atEnd, Reporter reporter) {
        this.sink = sink;
        this.atEnd = atEnd;
        this.reporter = reporter;
    }

    /** The configuration with which Streaming runs Python for a phase, "map" or "reduce". */
    static JobConf configure(JobConf job, String phase) {
        Settings settings = Settings.of(job);
        String command = '"' + interpreter(settings) + "\" \"" + settings.code() + "\" " + phase;
        JobConf conf = new JobConf(job);
        conf.setMapperClass(PipeMapper.class);
        conf.set("stream." + phase + ".streamprocessor", URLEncoder.encode(command, StandardCharsets.UTF_8));
        conf.setClass("stream." + phase + ".input.writer.class", Writer.class, InputWriter.class);
        conf.setClass("stream." + phase + ".output.reader.class", Reader.class, OutputReader.class);
        conf.setBoolean("stream.map.input.ignoreKey", false);
        conf.setInt("stream.jobconf.truncate.limit", conf.getInt("stream.jobconf.truncate.limit", 20_000));
        return conf;
    }

    /** The first that is a file on this node. Streaming looks for the last one on the PATH. */
    private static String interpreter(Settings settings) {
        String name = null;
        for (Object candidate : settings.pythons()) {
            name = (String) candidate;
            if (new File(name).isFile()) {
                return new File(name).getAbsolutePath();
            }
        }
        return name;
    }

    static BytesWritable kind(String kind) {
        return new BytesWritable(kind.getBytes(StandardCharsets.US_ASCII));
    }

    /** Starts the process, by a call to Streaming's {@code configure}. */
    static void start(JobConf job, Signals.Work configure) throws IOException {
        try {
            configure.run();
        } catch (RuntimeException e) {
            throw new Failure(interpreter(Settings.of(job)) + " could not be started on a node ("
                + Signals.describe(e) + "); name a Python with Hadoop(python=...), or ship one with"
                + " Hadoop(environment=...)", null, e);
        }
    }

    @Override
    public void collect(BytesWritable key, BytesWritable value) throws IOException {
        String kind = new String(key.copyBytes(), StandardCharsets.US_ASCII);
        reporter.progress();
        switch (kind) {
            case "alive":
                break;
            case "error":
                pickledError = value.copyBytes();
                break;
            case "error text":
                errorText = new String(value.copyBytes(), StandardCharsets.UTF_8);
                break;
            case "done":
                done = true;
                break;
            case ENDED:
                atEnd.run();
                break;
            default:
                pass(kind, value.copyBytes());
        }
    }

    private void pass(String kind, byte[] content) throws IOException {
        try {
            sink.accept(kind, content);
        } catch (IOException | RuntimeException | Error e) {
            sinkFailure = e;
            atEnd.run();
            throw e;
        }
    }

    /** Calls Streaming, and puts the real error in place of its "subprocess failed". */
    void call(Signals.Work streaming) throws IOException {
        try {
            streaming.run();
        } catch (IOException | RuntimeException e) {
            throw failure(e);
        }
    }

    /** A process that exits with status 0 half way, as after {@code os._exit(0)}, has failed too. */
    void checkDone() throws IOException {
        if (!done || sinkFailure != null) {
            throw failure(null);
        }
    }

    private IOException failure(Throwable fromStreaming) {
        if (sinkFailure != null) {
            return new IOException(sinkFailure);
        }
        String died = "a task's Python process died" + (fromStreaming == null ? "" : ": " + fromStreaming.getMessage());
        return new Failure(errorText != null ? errorText : died, pickledError, fromStreaming);
    }
}
