package redlib.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.util.CollectionAccumulator;
import redlib.Cbor;
import scala.Option;

/** What a task tells the caller when it ends, even by failing. No result rests on these: they may come twice. */
final class Signals implements Serializable {
    private static final long serialVersionUID = 1L;

    private final CollectionAccumulator<byte[]> sent = new CollectionAccumulator<>();
    private transient int taken;

    Signals(SparkContext context) {
        // The last argument keeps what failed attempts have added.
        sent.register(context, Option.empty(), true);
    }

    void send(TaskContext task, String kind, Object content) {
        sent.add(Cbor.encode(List.of(attempt(task), kind, content)));
    }

    /** Fails the attempt for a Python worker, so that Spark tries again. The exception names the attempt. */
    IOException failure(byte[] content) {
        List<?> textAndPickle = (List<?>) Cbor.decode(content);
        send(TaskContext.get(), "failed", textAndPickle.get(1));
        return new IOException("[" + attempt(TaskContext.get()) + "] " + textAndPickle.get(0));
    }

    /** On the driver: each {@code [attempt, kind, content]} that has come since the last call. */
    List<Object> takeNew() {
        List<byte[]> all = sent.value();
        List<Object> fresh = new ArrayList<>();
        for (; taken < all.size(); taken++) {
            fresh.add(Cbor.decode(all.get(taken)));
        }
        return fresh;
    }

    private static String attempt(TaskContext task) {
        return "task " + task.partitionId() + "." + task.attemptNumber() + " of stage " + task.stageId();
    }
}
