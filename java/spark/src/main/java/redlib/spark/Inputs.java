package redlib.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import redlib.cluster.Storage;
import redlib.hadoop.engine.HadoopStorage;
import redlib.kernel.Input;

/**
 * A job's files, as its tasks reach them. Those that only the driver can open are laid end to end and broadcast in
 * pages, of which an executor fetches the ones that it reads.
 */
final class Inputs implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int PAGE_BYTES = 1 << 22;

    private final HashMap<String, Long> starts = new HashMap<>();
    private final ArrayList<Broadcast<byte[]>> pages = new ArrayList<>();
    private SerializableConfiguration hadoop;

    /** Lets tasks open URLs with the session's settings. They take time to send, so other jobs go without. */
    void allowUrls(JavaSparkContext context) {
        hadoop = new SerializableConfiguration(context.hadoopConfiguration());
    }

    /** Broadcasts each {@code [location, size]}. */
    void carry(JavaSparkContext context, List<?> files) throws IOException {
        byte[] page = new byte[PAGE_BYTES];
        int filled = 0;
        try (HadoopStorage storage = storage()) {
            for (Object item : files) {
                List<?> file = (List<?>) item;
                starts.put((String) file.get(0), (long) pages.size() * PAGE_BYTES + filled);
                long size = (Long) file.get(1);
                for (long done = 0; done < size;) {
                    int count = (int) Math.min(size - done, PAGE_BYTES - filled);
                    storage.open((String) file.get(0)).readFully(done, page, filled, count);
                    done += count;
                    filled += count;
                    if (filled == PAGE_BYTES) {
                        pages.add(context.broadcast(page.clone()));
                        filled = 0;
                    }
                }
            }
        }
        if (filled > 0) {
            pages.add(context.broadcast(Arrays.copyOf(page, filled)));
        }
    }

    void release() {
        pages.forEach(Broadcast::destroy);
    }

    /** In a task: the files, open until it ends. */
    Storage open() {
        HadoopStorage storage = storage();
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) ended -> {
            try {
                storage.close();
            } catch (IOException harmless) {
                // It was open only for reading.
            }
        });
        return new Storage() {
            @Override
            public Input open(String location) throws IOException {
                return starts.containsKey(location) ? carried(starts.get(location)) : storage.open(location);
            }

            @Override
            public void publish(String location, byte[] content) throws IOException {
                storage.publish(location, content);
            }
        };
    }

    private HadoopStorage storage() {
        return new HadoopStorage(hadoop == null ? null : hadoop.value());
    }

    private Input carried(long start) {
        return (position, into, offset, length) -> {
            for (int done = 0; done < length;) {
                long at = start + position + done;
                int inPage = (int) (at % PAGE_BYTES);
                int count = Math.min(length - done, PAGE_BYTES - inPage);
                System.arraycopy(pages.get((int) (at / PAGE_BYTES)).value(), inPage, into, offset + done, count);
                done += count;
            }
        };
    }
}
