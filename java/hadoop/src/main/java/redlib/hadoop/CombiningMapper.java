package redlib.hadoop;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.util.ReflectionUtils;
import redlib.Aggregation;

/** Runs the job's own mapper, and folds what it writes into states, which go to the shuffle when memory is full. */
public final class CombiningMapper extends Mapper<Object, Object, Object, Object> {
    static final String WRAPPED = "redlib.installed.mapper.class";

    private Installed installed;
    private Aggregation<Object, Object, Object> reduction;
    private Footprint footprint;
    private Class<?> keyClass;
    private StateTable table;
    private long cap;
    private long valueBytes;

    /** For Hadoop. */
    public CombiningMapper() {}

    @Override
    @SuppressWarnings("unchecked")
    public void run(Context context) throws IOException, InterruptedException {
        Configuration conf = context.getConfiguration();
        installed = Installed.load(conf);
        reduction = installed.byKey;
        footprint = new Footprint(reduction);
        keyClass = context.getMapOutputKeyClass();
        table = new StateTable(keyClass, conf);
        cap = TaskMemory.tableBytes(conf);
        if (!installed.keyed) {
            table.insert(table.find(NullWritable.get()), reduction.start());
        }
        Object mapper = ReflectionUtils.newInstance(conf.getClass(WRAPPED, null), conf);
        ((Mapper<Object, Object, Object, Object>) mapper).run(intercepting(context));
        flush(context);
    }

    private Context intercepting(MapContext<Object, Object, Object, Object> context) {
        return new WrappedMapper<Object, Object, Object, Object>().new Context(context) {
            @Override
            public void write(Object key, Object value) throws IOException, InterruptedException {
                add(installed.keyed ? key : NullWritable.get(), value, context);
            }

            @Override
            public Class<?> getMapOutputValueClass() {
                return installed.valueClass;
            }
        };
    }

    private void add(Object key, Object written, MapContext<Object, Object, Object, Object> context)
            throws IOException, InterruptedException {
        if (key.getClass() != keyClass || !installed.valueClass.isInstance(written)) {
            throw mismatch(key, written);
        }
        int slot = table.find(key);
        try {
            Object value = installed.value(written);
            if (slot < 0) {
                table.insert(slot, reduction.add(reduction.start(), value));
            } else {
                table.update(slot, reduction.add(table.state(slot), value));
            }
            if (slot >= 0 && !footprint.grows) {
                return;
            }
            valueBytes += footprint.ofAdding(value, slot < 0);
        } catch (RuntimeException e) {
            throw Installed.failure(key, e);
        }
        if (table.weight() + valueBytes > cap) {
            flush(context);
        }
    }

    private IOException mismatch(Object key, Object value) {
        return new IOException("the job declares " + keyClass.getName() + " keys and " + installed.valueClass.getName()
            + " values, but its mapper wrote " + key.getClass().getName() + " and "
            + (value == null ? null : value.getClass().getName()));
    }

    private void flush(MapContext<Object, Object, Object, Object> context) throws IOException, InterruptedException {
        StateWritable saved = new StateWritable();
        for (int slot = 0; slot < table.size(); slot++) {
            context.write(table.key(slot), saved.set(installed.save(table.state(slot))));
        }
        table.clear();
        valueBytes = 0;
    }
}
