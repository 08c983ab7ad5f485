package redlib.hadoop.engine;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import redlib.Bytes;
import redlib.Cbor;
import redlib.cluster.Message;
import redlib.hadoop.TaskMemory;

/**
 * Hadoop's client, as a process that answers Python's calls one at a time.
 *
 * <p>The end of its input is the order to stop: it kills the job and removes what was staged. So all is cleaned up
 * however Python ends.
 */
public final class Driver {
    private static final int STOP_SECONDS = 15;
    private static final int TASK_STOP_SECONDS = 2;

    private JobConf conf;
    private HadoopStorage storage;
    private volatile Session session;

    private Driver() {}

    /** The arguments are a scratch folder, which is removed at the end, and the pipe for answers. */
    public static void main(String[] arguments) throws InterruptedException, FileNotFoundException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        OutputStream out = new FileOutputStream(arguments[1]);
        Driver driver = new Driver();
        // Calls have a thread of their own, so that the end of the input is seen during a long one.
        ExecutorService calls = Executors.newSingleThreadExecutor();
        try {
            while (true) {
                Message call = new Message(in);
                List<?> values = (List<?>) Cbor.decode(call.content);
                calls.execute(() -> reply(out, driver.answer(call.kind, values)));
            }
        } catch (IOException pythonHasGone) {
            calls.shutdownNow();
            calls.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
            driver.answer("end", List.of());
        } finally {
            stopLocalTasks();
            FileUtil.fullyDelete(new File(arguments[0]));
            Runtime.getRuntime().halt(0);
        }
    }

    /** Waits for the local runner's threads, since one that is still failing would make the folder again. */
    private static void stopLocalTasks() throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TASK_STOP_SECONDS);
        while (System.nanoTime() < deadline && Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> !thread.isDaemon() && thread != Thread.currentThread())) {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            Thread.sleep(10);
        }
    }

    private static void reply(OutputStream out, byte[] message) {
        try {
            out.write(message);
        } catch (IOException pythonHasGone) {
            // The main thread sees that too.
        }
    }

    private byte[] answer(String call, List<?> arguments) {
        try {
            return Message.encode("value", Cbor.encode(perform(call, arguments)));
        } catch (Exception | Error e) {
            String kind = e instanceof FileNotFoundException ? "missing" : "error";
            return Message.encode(kind, Cbor.encode(List.of(Signals.describe(e), Signals.trace(e))));
        }
    }

    private Object perform(String call, List<?> arguments) throws Exception {
        Object first = arguments.isEmpty() ? null : arguments.get(0);
        switch (call) {
            case "configure":
                return configure((Map<?, ?>) first);
            case "read":
                return storage.read(arguments);
            case "begin":
                session = new Session(conf, (String) first);
                return session.staging();
            case "submit":
                return session.submit((Map<?, ?>) first, (Map<?, ?>) arguments.get(1));
            case "poll":
                return session.poll();
            case "next":
                return session.nextBlock();
            case "end":
                Session ended = session;
                session = null;
                return ended != null && ended.close();
            default:
                // A file is looked at before it is read, so this keeps reads from a stream of an older file.
                storage.close();
                return onFile(call, HadoopStorage.path((String) first), arguments);
        }
    }

    /** Tells whether jobs will run on the local runner. */
    private boolean configure(Map<?, ?> properties) throws IOException {
        if (storage != null) {
            storage.close();
        }
        conf = new JobConf();
        properties.forEach((name, value) -> conf.set((String) name, (String) value));
        storage = new HadoopStorage(conf);
        return TaskMemory.isLocal(conf);
    }

    private Object onFile(String call, Path path, List<?> arguments) throws IOException {
        FileSystem system = storage.fileSystem(path);
        switch (call) {
            case "status":
                return describe(system.getFileStatus(path));
            case "children":
                return Arrays.stream(system.listStatus(path)).map(Driver::describe).collect(Collectors.toList());
            case "make folder":
                return system.mkdirs(path);
            case "delete":
                return system.delete(path, true);
            case "rename":
                return system.rename(path, HadoopStorage.path((String) arguments.get(1)));
            case "write":
                storage.publish((String) arguments.get(0), ((Bytes) arguments.get(1)).toArray());
                return null;
            case "upload":
                try (InputStream in = Files.newInputStream(Paths.get((String) arguments.get(1)));
                        OutputStream out = system.create(path)) {
                    return in.transferTo(out);
                }
            default:
                throw new IllegalArgumentException("no call is named " + call);
        }
    }

    private static List<Object> describe(FileStatus file) {
        return List.of(file.getPath().toString(), file.isDirectory(), file.getLen(), file.getModificationTime());
    }
}
