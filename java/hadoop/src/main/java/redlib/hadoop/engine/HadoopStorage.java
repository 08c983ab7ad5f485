package redlib.hadoop.engine;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import redlib.cluster.Storage;
import redlib.kernel.Input;

/** Files by URL or by local path. The last one that was read stays open. The Spark engine reads with it too. */
public final class HadoopStorage implements Storage, Closeable {
    private final Configuration conf;
    private String location;
    private Closeable stream;
    private Input input;

    public HadoopStorage(Configuration conf) {
        this.conf = conf;
    }

    /** Hadoop would take a bare path to be on the default file system. */
    static Path path(String location) {
        return isLocal(location) ? new Path("file", null, location) : new Path(location);
    }

    static boolean isLocal(String location) {
        return location.startsWith("/");
    }

    /** The file system of a path, which leaves no checksum files on a local disk. */
    FileSystem fileSystem(Path path) throws IOException {
        FileSystem system = path.getFileSystem(conf);
        return system instanceof LocalFileSystem ? ((LocalFileSystem) system).getRaw() : system;
    }

    @Override
    public Input open(String wanted) throws IOException {
        if (!wanted.equals(location)) {
            close();
            if (isLocal(wanted)) {
                FileChannel channel = FileChannel.open(java.nio.file.Path.of(wanted));
                stream = channel;
                input = Input.of(channel);
            } else {
                FSDataInputStream remote = fileSystem(path(wanted)).open(path(wanted));
                stream = remote;
                // HDFS makes a new connection for each positional read, and keeps one for reads in order.
                input = (position, into, offset, length) -> {
                    remote.seek(position);
                    remote.readFully(into, offset, length);
                };
            }
            location = wanted;
        }
        return input;
    }

    /** On HDFS the folder must exist, so a task that outlives its job cannot make it again. */
    @Override
    public void publish(String target, byte[] content) throws IOException {
        Path file = path(target);
        FileSystem system = fileSystem(file);
        Path hidden = new Path(file.getParent(), "." + file.getName());
        try (OutputStream out = system.createFile(hidden).overwrite(true).build()) {
            out.write(content);
        }
        if (!system.rename(hidden, file)) {
            throw new IOException("could not rename " + hidden + " to " + file);
        }
    }

    @Override
    public void close() throws IOException {
        location = null;
        if (stream != null) {
            Closeable open = stream;
            stream = null;
            open.close();
        }
    }
}
