package redlib.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import redlib.Cbor;
import redlib.cluster.CompiledTask;
import redlib.cluster.JobPlan;
import redlib.cluster.Merger;
import redlib.cluster.Message;
import redlib.cluster.Shuffle;
import redlib.cluster.Storage;
import scala.Tuple2;

/**
 * What executors do with a partition in each stage. A {@code place} is the CBOR of a range for {@link Storage#read},
 * and {@code program} is the place of the compiled mapper.
 */
final class Tasks implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final long MOST_TABLE_BYTES = 256 << 20;

    final Inputs inputs = new Inputs();
    final Signals signals;

    private final JobPlan plan;

    Tasks(JobPlan plan, Signals signals) {
        this.plan = plan;
        this.signals = signals;
    }

    /** Runs a compiled mapper over the chunks that are listed at a place. */
    Iterator<Tuple2<byte[], byte[]>> mapChunks(byte[] program, byte[] place) throws IOException {
        Storage storage = inputs.open();
        List<?> chunks = (List<?>) Cbor.decode(read(storage, place));
        Producer<Tuple2<byte[], byte[]>> producer = new Producer<>();
        CompiledTask task = compiled(read(storage, program), (key, value) -> producer.push(new Tuple2<>(key, value)));
        TaskContext context = TaskContext.get();
        Steps<Tuple2<byte[], byte[]>> pairs = new Steps<>();
        return pairs.by(producer.start(() -> {
            task.run(chunks, storage, share -> {
                if (Thread.interrupted()) {
                    throw new CancellationException();
                }
            });
            signalMapped(context, task.recordCount(), task.handBackCount(), 0);
            return null;
        }, pairs));
    }

    /** Runs a compiled mapper over Spark's own strings or rows. */
    Iterator<Tuple2<byte[], byte[]>> mapRecords(byte[] program, byte[] layout, Iterator<?> records)
            throws IOException {
        Steps<Tuple2<byte[], byte[]>> pairs = new Steps<>();
        CompiledTask task = compiled(read(inputs.open(), program), into(pairs));
        Object shape = Cbor.decode(layout);
        Records batches = new Records();
        return pairs.by(() -> {
            TaskContext.get().killTaskIfInterrupted();
            if (!records.hasNext()) {
                task.finish();
                signalMapped(TaskContext.get(), task.recordCount(), task.handBackCount(), 0);
                return false;
            }
            long first = task.recordCount() + task.handBackCount();
            task.mapValues(shape, batches.nextBatch(records), first, batches::record);
            return true;
        });
    }

    /** Reads, for a Python worker, each of the ranges that are listed at a place. */
    Iterator<byte[]> feed(byte[] place) throws IOException {
        Storage storage = inputs.open();
        Iterator<?> ranges = ((List<?>) Cbor.decode(read(storage, place))).iterator();
        Steps<byte[]> data = new Steps<>();
        return data.by(() -> {
            data.push(storage.read((List<?>) ranges.next()));
            return ranges.hasNext();
        });
    }

    /** Writes to the shuffle what a Python worker, or a lower level of merges, has given. */
    Iterator<Tuple2<byte[], byte[]>> shuffle(Iterator<byte[]> messages) {
        Steps<Tuple2<byte[], byte[]>> pairs = new Steps<>();
        Shuffle shuffle = new Shuffle(plan, TaskContext.getPartitionId(), into(pairs));
        return pairs.by(() -> {
            if (!messages.hasNext()) {
                return false;
            }
            Message message = checked(messages.next());
            if (message.kind.equals("mapped")) {
                signalMapped(TaskContext.get(), 0, 0, (Long) Cbor.decode(message.content));
            } else {
                shuffle.take(message.kind, message.content);
            }
            return true;
        });
    }

    /** Gives a {@link Merger}'s blocks for sorted pairs. */
    Iterator<byte[]> merge(Iterator<Tuple2<byte[], byte[]>> sorted) {
        Steps<byte[]> blocks = new Steps<>();
        Merger merger = new Merger(plan, inputs.open(), (kind, block) -> blocks.push(Message.encode(kind, block)));
        return blocks.by(() -> {
            if (!sorted.hasNext()) {
                merger.finish();
                return false;
            }
            Tuple2<byte[], byte[]> pair = sorted.next();
            merger.add(pair._1(), pair._2());
            return true;
        });
    }

    /** Throws if the message is a Python worker's last, which says why it failed. */
    Message checked(byte[] encoded) throws IOException {
        Message message = Message.decode(encoded);
        if (message.kind.equals("failed")) {
            throw signals.failure(message.content);
        }
        return message;
    }

    /** The table may take an eighth of the task's share of the heap: Spark counts on most of that for itself. */
    private CompiledTask compiled(byte[] program, Shuffle.Sink sink) {
        Runtime jvm = Runtime.getRuntime();
        int cores = SparkEnv.get().conf().getInt("spark.executor.cores", jvm.availableProcessors());
        long tableBytes = Math.min(MOST_TABLE_BYTES, jvm.maxMemory() / cores / 8);
        TaskContext context = TaskContext.get();
        return new CompiledTask(program, tableBytes, new Shuffle(plan, context.partitionId(), sink),
            (kind, handedBack) -> signals.send(context, kind, List.of(context.partitionId(), handedBack)));
    }

    private void signalMapped(TaskContext task, long inJava, long handedBack, long inPython) {
        signals.send(task, "mapped", List.of(task.partitionId(), inJava, handedBack, inPython));
    }

    private static byte[] read(Storage storage, byte[] place) throws IOException {
        return storage.read((List<?>) Cbor.decode(place));
    }

    private static Shuffle.Sink into(Steps<Tuple2<byte[], byte[]>> pairs) {
        return (key, value) -> pairs.push(new Tuple2<>(key, value));
    }
}
