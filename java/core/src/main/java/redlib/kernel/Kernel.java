package redlib.kernel;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import redlib.runtime.Memory;

/** A plan at work on one thread: it reads ranges of input and folds what the mapper yields into a table. */
public final class Kernel {
    private final Plan plan;
    private final Memory memory = new Memory();
    private final Mapper mapper;
    private final Runnable afterBatch;
    private Table table;
    private List<?> readerSpec;
    private Reader reader;

    /** A kernel that keeps everything until {@link #takeTable}. */
    public Kernel(Plan plan) {
        this(plan, Long.MAX_VALUE, null);
    }

    /** A kernel that gives its table to {@code flush} and starts another whenever it passes a weight, in bytes. */
    public Kernel(Plan plan, long maxWeight, Consumer<Table> flush) {
        this.plan = plan;
        mapper = plan.newMapper(memory);
        afterBatch = flush == null ? null : () -> {
            if (table.weight() > maxWeight) {
                flush.accept(takeTable());
            }
        };
        takeTable();
    }

    /**
     * Maps a range of whole records, with the reader that {@link Reader#of} gives for the spec. The spec may instead be
     * {@code "parts"} and then pairs of a spec and a length, for a range that holds several small files.
     */
    public void read(List<?> spec, Input input, long start, long end, HandBacks handBacks) throws IOException {
        if (spec.get(0).equals("parts")) {
            readParts(spec.subList(1, spec.size()), input, start, handBacks);
            return;
        }
        if (!spec.equals(readerSpec)) {
            reader = Reader.of(spec);
            readerSpec = spec;
        }
        reader.read(input, start, end, mapper, handBacks);
    }

    private void readParts(List<?> parts, Input input, long start, HandBacks handBacks) throws IOException {
        long at = start;
        for (Object part : parts) {
            long end = at + ((Number) ((List<?>) part).get(1)).longValue();
            read((List<?>) ((List<?>) part).get(0), input, at, end, handBacks);
            at = end;
        }
    }

    /** Gives all that has been folded, and goes on with an empty table. */
    public Table takeTable() {
        Table taken = table;
        table = new Table(plan.reduction());
        mapper.foldInto(table, afterBatch);
        return taken;
    }

    long weight() {
        return table.weight();
    }

    /** How many records have been mapped here, and not handed back. */
    public long recordCount() {
        return mapper.recordCount();
    }

    /** From any thread: makes {@link #read} throw a {@code CancellationException} soon. */
    public void cancel() {
        memory.cancel();
    }
}
