package redlib.hadoop;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs the job's own mapper, and folds what it writes into states, which go to the shuffle when memory is full. */
public final class CombiningMapper extends Mapper<Object, Object, Object, Object> {
    static final String WRAPPED = "redlib.installed.mapper.class";

    private Installed installed;
    private Class<?> keyClass;
    private KeySlots keys;
    private States states;
    private long cap;

    /** For Hadoop. */
    public CombiningMapper() {}

    @Override
    @SuppressWarnings("unchecked")
    public void run(Context context) throws IOException, InterruptedException {
        Configuration conf = context.getConfiguration();
        installed = Installed.load(conf);
        keyClass = context.getMapOutputKeyClass();
        keys = new KeySlots(keyClass, conf);
        states = newStates();
        cap = TaskMemory.tableBytes(conf);
        if (!installed.keyed) {
            // With no values at all, the result is the neutral one.
            context.write(NullWritable.get(), new StateWritable().set(installed.save(installed.byKey.start())));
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
        int slot = keys.slotOf(key);
        try {
            states.add(slot, written);
        } catch (RuntimeException e) {
            throw Installed.failure(key, e);
        }
        if (keys.weight() + states.weight() > cap) {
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
        for (int slot : keys.nearlySorted()) {
            context.write(keys.key(slot), saved.set(installed.save(states.get(slot))));
        }
        keys.clear();
        states = newStates();
    }

    private States newStates() {
        return IntegerTotals.suit(installed) ? new IntegerTotals(installed) : new BoxedStates(installed);
    }
}
