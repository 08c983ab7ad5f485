package redlib.kernel;

import java.util.ArrayList;
import java.util.List;
import redlib.runtime.Memory;

/**
 * The base of generated mappers. It holds a record's values back until the record ends, so a record counts whole or
 * not at all.
 *
 * <p>A subclass has a public constructor that takes a {@link Memory} and the bytes of the constants that the mapper
 * captured, and makes its outputs there.
 */
public abstract class Mapper {
    private static final int BATCH_BYTES = 1 << 15;

    protected final Memory memory;

    /** The index of the record that is being mapped. */
    int current;

    private final List<Output> outputs = new ArrayList<>();
    private Table table;
    /** The values of the current record, if it has yielded more than an output holds. */
    private Table aside;
    private Runnable afterBatch;
    private int stop;
    private int cellFloor;
    private int byteLimit;
    private long recordCount;

    protected Mapper(Memory memory) {
        this.memory = memory;
    }

    /**
     * Is always {@code while (advance()) { map(records[current()]); }}. Each subclass has its own copy so that the JIT
     * inlines the mapper, however many other mappers the process has run.
     */
    protected abstract void mapRecords(long[] records);

    protected final boolean advance() {
        memory.cellTop = cellFloor;
        // Strings stay until the fold, since keys are views of them. A batch that has made many ends early.
        if (memory.byteTop > byteLimit) {
            stop = current + 1;
        }
        return ++current < stop;
    }

    protected final int current() {
        return current;
    }

    /**
     * Declares a shape of value. It follows the reduction: a {@link PairVector} for each {@code MapUnion}, a
     * {@link TupleVector} for {@code Each}, and any vector for the rest.
     */
    protected final Output output(Vector values) {
        Output output = new Output(this, values);
        outputs.add(output);
        return output;
    }

    final Memory memory() {
        return memory;
    }

    /** How many records have been mapped here, and not handed back. */
    final long recordCount() {
        return recordCount;
    }

    final void foldInto(Table target, Runnable whenFolded) {
        table = target;
        afterBatch = whenFolded;
    }

    /** Maps records from {@code from}, and returns the index of the first that Python has to map, or {@code to}. */
    final int map(long[] records, int from, int to) {
        long floor = memory.mark();
        cellFloor = memory.cellTop;
        byteLimit = memory.byteTop + BATCH_BYTES;
        for (int next = from; next < to; next = stop) {
            memory.checkCancelled();
            current = next - 1;
            stop = to;
            boolean mapped = tryRecords(records);
            for (Output output : outputs) {
                output.fold(table, null);
            }
            memory.release(floor);
            if (mapped && aside != null) {
                table.merge(aside);
            }
            aside = null;
            recordCount += current - next;
            if (afterBatch != null) {
                afterBatch.run();
            }
            if (!mapped) {
                memory.checkCancelled();
                return current;
            }
        }
        return to;
    }

    private boolean tryRecords(long[] records) {
        try {
            mapRecords(records);
            return true;
        } catch (FoldException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            return false;
        }
    }

    final void stopAfterCurrent() {
        stop = current + 1;
    }

    final void setAside(Output output) {
        memory.checkCancelled();
        if (aside == null) {
            aside = table.emptyCopy();
        }
        output.fold(table, aside);
    }
}
