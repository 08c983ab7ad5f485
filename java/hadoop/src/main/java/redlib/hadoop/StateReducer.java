package redlib.hadoop;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.mapreduce.Reducer;
import redlib.EmptyException;

/** Merges each key's states, and writes the result as the job's output value. */
public class StateReducer extends Reducer<Object, StateWritable, Object, Object> {
    /** Merges each key's states into one state. */
    public static final class Combiner extends StateReducer {
        private final StateWritable combined = new StateWritable();

        /** For Hadoop. */
        public Combiner() {}

        @Override
        Object output(byte[] first, Iterator<StateWritable> rest, Context context) throws IOException {
            return combined.set(rest.hasNext() ? installed.save(merged(first, rest)) : first);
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
            output = output(rest.next().get(), rest, context);
        } catch (EmptyException noValues) {
            return;
        } catch (RuntimeException e) {
            throw Installed.failure(key, e);
        }
        context.write(key, output);
    }

    Object output(byte[] first, Iterator<StateWritable> rest, Context context) throws IOException {
        Object result = installed.byKey.finish(merged(first, rest));
        return Writables.toWritable(result, outputClass, context.getConfiguration());
    }

    final Object merged(byte[] first, Iterator<StateWritable> rest) throws IOException {
        Object state = installed.load(first);
        while (rest.hasNext()) {
            state = installed.byKey.merge(state, installed.load(rest.next().get()));
        }
        return state;
    }
}
