package redlib.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import redlib.Cbor;
import redlib.cluster.CompiledTask;
import redlib.cluster.Merger;
import redlib.cluster.Shuffle;
import scala.Tuple2;

/** What executors do with a partition in each stage. A {@code place} is the CBOR of a range for {@link Inputs#read}. */
final class Tasks implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final long MOST_TABLE_BYTES = 256 << 20;
    /** The driver keeps every signal, so each has only the first few hand-backs. */
    private static final int MOST_SIGNALLED = 32;

    final Inputs inputs = new Inputs();
    final Signals signals;

    private final String spec;
    private final boolean keyed;
    private final boolean ordered;

    Tasks(Signals signals, String spec, boolean keyed, boolean ordered) {
        this.signals = signals;
        this.spec = spec;
        this.keyed = keyed;
        // A tree of merges finds a state's branch by its task, which only an ordered shuffle notes.
        this.ordered = ordered || !keyed;
    }

    /** Runs a compiled mapper over the chunks that are listed at a place. */
    Iterator<Tuple2<byte[], byte[]>> mapChunks(byte[] planPlace, byte[] place) throws IOException {
        CompiledTask.Storage storage = inputs.open();
        List<?> chunks = (List<?>) Cbor.decode(Inputs.read(storage, Cbor.decode(place)));
        Producer<Tuple2<byte[], byte[]>> producer = new Producer<>();
        CompiledTask task = compiled(storage, planPlace, (key, value) -> producer.push(new Tuple2<>(key, value)));
        Steps<Tuple2<byte[], byte[]>> pairs = new Steps<>();
        return pairs.by(reporting(task, producer.start(() -> {
            task.run(chunks, storage, share -> {
                if (Thread.interrupted()) {
                    throw new CancellationException();
                }
            });
            return null;
        }, pairs)));
    }

    /** Runs a compiled mapper over Spark's own strings or rows. */
    Iterator<Tuple2<byte[], byte[]>> mapRecords(byte[] planPlace, byte[] layout, Iterator<?> records)
            throws IOException {
        Steps<Tuple2<byte[], byte[]>> pairs = new Steps<>();
        CompiledTask task = compiled(inputs.open(), planPlace, (key, value) -> pairs.push(new Tuple2<>(key, value)));
        Object shape = Cbor.decode(layout);
        Records batches = new Records();
        return pairs.by(reporting(task, () -> {
            TaskContext.get().killTaskIfInterrupted();
            if (!records.hasNext()) {
                task.finish();
                return false;
            }
            long first = task.recordCount() + task.handBackCount();
            task.mapValues(shape, batches.nextBatch(records), first, batches::record);
            return true;
        }));
    }

    /** Reads, for a Python worker, each of the ranges that are listed at a place. */
    Iterator<byte[]> feed(byte[] place) throws IOException {
        CompiledTask.Storage storage = inputs.open();
        Iterator<?> ranges = ((List<?>) Cbor.decode(Inputs.read(storage, Cbor.decode(place)))).iterator();
        Steps<byte[]> data = new Steps<>();
        return data.by(() -> {
            data.push(Inputs.read(storage, ranges.next()));
            return ranges.hasNext();
        });
    }

    /** Writes to the shuffle what a Python worker, or a lower level of merges, has given. */
    Iterator<Tuple2<byte[], byte[]>> shuffle(Iterator<byte[]> messages) {
        Steps<Tuple2<byte[], byte[]>> pairs = new Steps<>();
        Shuffle shuffle = shuffle((key, value) -> pairs.push(new Tuple2<>(key, value)));
        return pairs.by(() -> {
            if (!messages.hasNext()) {
                return false;
            }
            Message message = checked(messages.next());
            if (message.kind.equals("states")) {
                shuffle.states(message.content);
            } else if (message.kind.equals("outcome")) {
                shuffle.outcome(message.content);
            } else if (message.kind.equals("mapped")) {
                signals.send("mapped", List.of(TaskContext.getPartitionId(), 0, 0, Cbor.decode(message.content)));
            } else {
                shuffle.forward(message.kind, message.content);
            }
            return true;
        });
    }

    /** Gives a {@link Merger}'s blocks for sorted pairs. */
    Iterator<byte[]> merge(Iterator<Tuple2<byte[], byte[]>> sorted) {
        Merger merger = new Merger(spec, keyed);
        Group group = new Group(sorted);
        Steps<byte[]> blocks = new Steps<>();
        Merger.Sink sink = (kind, block) -> blocks.push(Message.encode(kind, block));
        return blocks.by(() -> {
            if (!group.begin()) {
                merger.flush(sink);
                return false;
            }
            merger.reduce(group.key, group, sink);
            return true;
        });
    }

    /** Throws if the message is a Python worker's last, which says why it failed. */
    Message checked(byte[] encoded) throws IOException {
        Message message = new Message(encoded);
        if (message.kind.equals("failed")) {
            throw signals.failure(message.content);
        }
        return message;
    }

    private Shuffle shuffle(Shuffle.Sink sink) {
        return new Shuffle(TaskContext.getPartitionId(), ordered, sink);
    }

    /** The table may take an eighth of the task's share of the heap: Spark counts on most of that for itself. */
    private CompiledTask compiled(CompiledTask.Storage storage, byte[] planPlace, Shuffle.Sink sink)
            throws IOException {
        Runtime jvm = Runtime.getRuntime();
        int cores = SparkEnv.get().conf().getInt("spark.executor.cores", jvm.availableProcessors());
        long tableBytes = Math.min(MOST_TABLE_BYTES, jvm.maxMemory() / cores / 8);
        return new CompiledTask(Inputs.read(storage, Cbor.decode(planPlace)), tableBytes, shuffle(sink));
    }

    /** Tells the caller how a compiled task ended. */
    private Steps.Step reporting(CompiledTask task, Steps.Step step) {
        return () -> {
            try {
                if (step.take()) {
                    return true;
                }
            } catch (IOException | RuntimeException e) {
                for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                    if (cause instanceof CompiledTask.TooManyHandBacks) {
                        signalHandBacks("gave-up", task);
                    }
                }
                throw e;
            }
            if (task.handBackCount() > 0) {
                signalHandBacks("handed-back", task);
            }
            signals.send("mapped", List.of(TaskContext.getPartitionId(), task.recordCount(), task.handBackCount(), 0));
            return false;
        };
    }

    private void signalHandBacks(String kind, CompiledTask task) {
        List<Object> earliest = task.earliestHandBacks();
        List<Object> few = earliest.subList(0, Math.min(earliest.size(), MOST_SIGNALLED));
        signals.send(kind, List.of(TaskContext.getPartitionId(), few));
    }

    /** The values of one group after another. Each must be read to its end. */
    private static final class Group implements Iterator<byte[]> {
        private final Iterator<Tuple2<byte[], byte[]>> pairs;
        private Tuple2<byte[], byte[]> ahead;
        private byte[] key;

        Group(Iterator<Tuple2<byte[], byte[]>> pairs) {
            this.pairs = pairs;
            advance();
        }

        boolean begin() {
            key = ahead == null ? null : ahead._1();
            return key != null;
        }

        @Override
        public boolean hasNext() {
            return ahead != null && Arrays.equals(key, 0, length(key), ahead._1(), 0, length(ahead._1()));
        }

        @Override
        public byte[] next() {
            byte[] value = ahead._2();
            advance();
            return value;
        }

        private void advance() {
            ahead = pairs.hasNext() ? pairs.next() : null;
        }

        private static int length(byte[] key) {
            return Shuffle.groupLength(key, 0, key.length);
        }
    }
}
