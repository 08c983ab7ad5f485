package redlib.hadoop.engine;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import redlib.Cbor;

/**
 * Files by which a task attempt reaches the caller while the job runs. Hadoop's own diagnostics hold only text, and
 * the local runner keeps none. No part of a result travels this way, since attempts may be repeated.
 */
final class Signals {
    /** The work of a task. */
    @FunctionalInterface
    interface Work {
        void run() throws IOException;
    }

    private Signals() {}

    static void send(Configuration conf, String kind, Object content) throws IOException {
        String file = Settings.of(conf).signals() + "/" + conf.get(MRJobConfig.TASK_ATTEMPT_ID) + "." + kind;
        new HadoopStorage(conf).publish(file, Cbor.encode(content));
    }

    /** Does the work. If it fails, sends the pickled exception from Python, or else the trace from Java. */
    static void reporting(Configuration conf, Work work) throws IOException {
        try {
            work.run();
        } catch (IOException | RuntimeException | Error failure) {
            try {
                Object content = failure instanceof Python.Failure ? ((Python.Failure) failure).content() : null;
                send(conf, "failed", content != null ? content : List.of(describe(failure), trace(failure)));
            } catch (IOException | RuntimeException unsent) {
                failure.addSuppressed(unsent);
            }
            throw failure;
        }
    }

    /** The innermost cause, which Hadoop's wrappers would hide. */
    static String describe(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof Python.Failure)) {
            cause = cause.getCause();
        }
        return cause instanceof Python.Failure ? cause.getMessage() : cause.toString();
    }

    static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
