package redlib.hadoop.engine;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import redlib.Bytes;
import redlib.Cbor;
import redlib.cluster.JobPlan;
import redlib.cluster.Storage;

/**
 * What every task is told about its job. Streaming copies the configuration into the environment, so all that is
 * large lies in one staged file, the spool, and is named here by a span: {@code [offset, length]}.
 */
final class Settings {
    private static final String PROPERTY = "redlib.job";

    private final Map<?, ?> values;

    Settings(Map<?, ?> values) {
        this.values = values;
    }

    static Settings of(Configuration conf) {
        return new Settings((Map<?, ?>) Cbor.decode(Base64.getDecoder().decode(conf.get(PROPERTY))));
    }

    void store(Configuration conf) {
        conf.set(PROPERTY, Base64.getEncoder().encodeToString(Cbor.encode(values)));
    }

    boolean compiled() {
        return (Boolean) values.get("compiled");
    }

    JobPlan plan() {
        return new JobPlan(((Bytes) values.get("plan")).toArray());
    }

    /** The interpreters to try, in order. */
    List<?> pythons() {
        return (List<?>) values.get("pythons");
    }

    /** The folder that Python runs, whose {@code __main__.py} starts a task. */
    String code() {
        return (String) values.get("code");
    }

    /** The file systems that tasks use, for each of which a secure cluster needs a token. */
    List<?> fileSystems() {
        return (List<?>) values.get("file systems");
    }

    String signals() {
        return values.get("staging") + "/signals";
    }

    Path output() {
        return HadoopStorage.path(values.get("staging") + "/output");
    }

    /** The compiled mapper, or the pickled job. */
    byte[] program(Storage storage) throws IOException {
        return read(storage, (List<?>) values.get("program"));
    }

    /** For each task its span, then the file and position at which its input starts. */
    List<?> tasks(Storage storage) throws IOException {
        return (List<?>) Cbor.decode(read(storage, (List<?>) values.get("tasks")));
    }

    byte[] read(Storage storage, List<?> span) throws IOException {
        return storage.read(List.of(values.get("staging") + "/spool", span.get(0), span.get(1)));
    }
}
