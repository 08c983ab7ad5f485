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

    private final List<Output> outputs = new ArrayList<>();
    private Table table;
    /** The values of the current record, if it has yielded more than an output holds. */
    private Table aside;
    private Runnable afterBatch;
    /** The index of the first record that has not been mapped. */
    private int unmapped;
    private int cellFloor;
    private int byteLimit;
    private long recordCount;

    protected Mapper(Memory memory) {
        this.memory = memory;
    }

    /**
     * Maps records in order while it is {@link #ready}. However that ends, its outputs have kept the rows of whole
     * records and it has called {@link #stoppedAt}. The loop is in the subclass so that the JIT compiles it and the
     * mapper as one.
     */
    protected abstract void mapRecords(long[] records, int from, int to);

    protected final boolean ready() {
        memory.cellTop = cellFloor;
        // Strings stay until the fold, since keys are views of them. A batch that has made many ends early.
        return memory.byteTop <= byteLimit;
    }

    protected final void stoppedAt(int index) {
        unmapped = index;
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
        for (int next = from; next < to; next = unmapped) {
            memory.checkCancelled();
            byteLimit = memory.byteTop + BATCH_BYTES;
            unmapped = next;
            boolean mapped = tryRecords(records, next, Math.min(to, next + Output.BATCH_ROWS));
            for (Output output : outputs) {
                output.fold(table, null);
            }
            memory.release(floor);
            if (mapped && aside != null) {
                table.merge(aside);
            }
            aside = null;
            recordCount += unmapped - next;
            if (afterBatch != null) {
                afterBatch.run();
            }
            if (!mapped) {
                memory.checkCancelled();
                return unmapped;
            }
        }
        return to;
    }

    private boolean tryRecords(long[] records, int from, int to) {
        try {
            mapRecords(records, from, to);
            return true;
        } catch (FoldException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            return false;
        }
    }

    final void stopAfterCurrent() {
        byteLimit = -1;
    }

    final void setAside(Output output) {
        memory.checkCancelled();
        if (aside == null) {
            aside = table.emptyCopy();
        }
        output.fold(table, aside);
    }
}
