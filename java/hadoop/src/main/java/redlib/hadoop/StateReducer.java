package redlib.hadoop;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.mapreduce.Reducer;
import redlib.EmptyException;

/** Merges each key's states, and writes the result as the job's output value. */
public class StateReducer extends Reducer<Object, StateWritable, Object, Object> {
    /** Merges each key's states into one state. */
    public static final class Combiner extends StateReducer {
        private final StateWritable merged = new StateWritable();

        /** For Hadoop. */
        public Combiner() {}

        @Override
        Object output(Object state, Context context) throws IOException {
            return merged.set(installed.save(state));
        }
    }

    Installed installed;

    private Class<?> outputClass;

    /** For Hadoop. */
    public StateReducer() {}

    @Override
    protected final void setup(Context context) throws IOException {
        installed = Installed.load(context.getConfiguration());
        outputClass = context.getOutputValueClass();
    }

    @Override
    protected final void reduce(Object key, Iterable<StateWritable> states, Context context)
            throws IOException, InterruptedException {
        Object output;
        try {
            Iterator<StateWritable> rest = states.iterator();
            Object state = installed.load(rest.next().get());
            while (rest.hasNext()) {
                state = installed.byKey.merge(state, installed.load(rest.next().get()));
            }
            output = output(state, context);
        } catch (EmptyException noValues) {
            return;
        } catch (RuntimeException e) {
            throw Installed.failure(key, e);
        }
        context.write(key, output);
    }

    Object output(Object state, Context context) throws IOException {
        return Writables.toWritable(installed.byKey.finish(state), outputClass, context.getConfiguration());
    }
}
