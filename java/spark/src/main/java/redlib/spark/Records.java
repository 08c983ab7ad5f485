package redlib.spark;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.Row;
import redlib.cluster.Marshal;

/** Spark's strings and rows, a batch at a time, in the form that the kernel takes from Python. */
final class Records {
    private static final int MOST_RECORDS = 4096;
    private static final int ENOUGH_BYTES = 1 << 18;

    private final int[] starts = new int[MOST_RECORDS + 1];
    private final Marshal out = new Marshal();
    private ByteBuffer batch;

    /** Gives a list of the next records, which lasts until the next call. */
    ByteBuffer nextBatch(Iterator<?> records) {
        out.reset();
        out.head('[', 0);
        int count = 0;
        while (count < MOST_RECORDS && out.size() < ENOUGH_BYTES && records.hasNext()) {
            starts[count++] = out.size();
            write(records.next());
        }
        starts[count] = out.size();
        batch = out.view().putInt(1, count);
        return batch;
    }

    /** One record of the batch, which Python can load by itself. */
    byte[] record(int index) {
        return Arrays.copyOfRange(batch.array(), starts[index], starts[index + 1]);
    }

    private void write(Object record) {
        if (record instanceof Row) {
            Row row = (Row) record;
            out.head('(', row.length());
            for (int i = 0; i < row.length(); i++) {
                out.value(row.get(i));
            }
        } else {
            out.value(record);
        }
    }
}
