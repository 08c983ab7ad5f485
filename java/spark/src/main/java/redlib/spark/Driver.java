package redlib.spark;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;
import redlib.Cbor;
import redlib.cluster.JobPlan;

/** One job, on Spark's driver. Python chains the stages, and puts its own between them. Plain data comes as CBOR. */
public final class Driver {
    /** The most that all partitions together send back at once. The others are fetched one at a time. */
    private static final int MOST_EAGER_BYTES = 32 << 20;

    private final List<Integer> shuffles = new ArrayList<>();
    private JavaSparkContext context;
    private Tasks tasks;
    private JavaRDD<byte[]> blocks;
    private JavaFutureAction<List<byte[]>> job;
    private List<byte[]> eager;

    /** Starts a job, for a {@link JobPlan}. */
    public void begin(JavaSparkContext session, byte[] plan) {
        context = session;
        tasks = new Tasks(new JobPlan(plan), new Signals(context.sc()));
    }

    /** Says, before any stage is made, which files tasks cannot open, and whether they use any by URL. */
    public void offer(byte[] carried, boolean urls) throws IOException {
        if (urls) {
            tasks.inputs.allowUrls(context);
        }
        tasks.inputs.carry(context, (List<?>) Cbor.decode(carried));
    }

    /** Maps the chunks at each place in a task. */
    public JavaPairRDD<byte[], byte[]> mapChunks(byte[] program, byte[] places) {
        Tasks work = tasks;
        return oneEach(places).flatMapToPair(place -> work.mapChunks(program, place));
    }

    /** Maps an RDD of strings or of rows. */
    public <T> JavaPairRDD<byte[], byte[]> mapRecords(byte[] program, byte[] layout, JavaRDD<T> records) {
        Tasks work = tasks;
        return records.mapPartitionsToPair(partition -> work.mapRecords(program, layout, partition));
    }

    /** Gives, in a partition for each place, the bytes of the ranges that are listed there. */
    public JavaRDD<byte[]> feed(byte[] places) {
        return oneEach(places).flatMap(tasks::feed);
    }

    /** Turns messages from Python, or the blocks of a merge, into pairs for a merge. */
    public JavaPairRDD<byte[], byte[]> shuffle(JavaRDD<byte[]> messages) {
        return messages.mapPartitionsToPair(tasks::shuffle);
    }

    /** Merges pairs into blocks, by {@link Routes}. */
    public JavaRDD<byte[]> merge(JavaPairRDD<byte[], byte[]> pairs, int partitions, int fanIn) {
        Routes routes = new Routes(partitions, fanIn);
        JavaPairRDD<byte[], byte[]> sorted = pairs.repartitionAndSortWithinPartitions(routes, routes);
        shuffles.add(((ShuffleDependency<?, ?, ?>) sorted.rdd().dependencies().head()).shuffleId());
        return sorted.mapPartitions(tasks::merge);
    }

    /** Starts to compute the last stage's blocks, which executors keep on disk. */
    public void submit(JavaRDD<byte[]> messages) {
        Tasks work = tasks;
        blocks = messages.map(message -> {
            work.checked(message);
            return message;
        }).persist(StorageLevel.DISK_ONLY());
        int most = MOST_EAGER_BYTES / blocks.getNumPartitions();
        job = blocks.mapPartitions(partition -> Collections.singleton(joined(partition, most)).iterator())
            .collectAsync();
    }

    /** Returns whether the job has ended, the text of its error and of each cause, and the new signals. */
    public byte[] poll() throws InterruptedException {
        boolean ended = job.isDone();
        List<String> errors = new ArrayList<>();
        try {
            eager = ended ? job.get() : null;
        } catch (ExecutionException e) {
            for (Throwable cause = e.getCause(); cause != null; cause = cause.getCause()) {
                errors.add(cause.toString());
            }
        }
        return Cbor.encode(Arrays.asList(ended, errors, tasks.signals.takeNew()));
    }

    /** Writes a partition's blocks to a file, which Python reads much faster than it takes bytes from a call. */
    public void save(int partition, String path) throws IOException {
        byte[] whole = eager.get(partition);
        List<byte[]> messages = whole != null ? List.of(whole) : blocks.collectPartitions(new int[] {partition})[0];
        try (OutputStream file = new BufferedOutputStream(new FileOutputStream(path))) {
            for (byte[] message : messages) {
                file.write(message);
            }
        }
    }

    /** Stops the job if it still runs, and frees what it holds. */
    public void close() {
        if (tasks == null || context.sc().isStopped()) {
            return;
        }
        if (job != null) {
            job.cancel(true);
            blocks.unpersist(false);
        }
        // Spark would keep their files until it next collects garbage. Those of the user's RDDs must stay.
        if (context.sc().cleaner().isDefined()) {
            shuffles.forEach(id -> context.sc().cleaner().get().doCleanupShuffle(id, false));
        }
        eager = null;
        tasks.inputs.release();
    }

    private JavaRDD<byte[]> oneEach(byte[] places) {
        List<byte[]> each = new ArrayList<>();
        for (Object place : (List<?>) Cbor.decode(places)) {
            each.add(Cbor.encode(place));
        }
        return context.parallelize(each, each.size());
    }

    /** The messages end to end, or null if that is more than {@code most} bytes. */
    private static byte[] joined(Iterator<byte[]> messages, int most) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        while (messages.hasNext()) {
            byte[] message = messages.next();
            if (message.length > most - all.size()) {
                return null;
            }
            all.writeBytes(message);
        }
        return all.toByteArray();
    }
}
