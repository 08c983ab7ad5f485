package redlib.hadoop;

import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import redlib.Reductions;

/**
 * A reducer for Hadoop Streaming, and for any other job on the old {@code mapred} API.
 *
 * <pre>{@code
 * mapred streaming -libjars redlib-core.jar,redlib-hadoop.jar -D 'redlib.reduction=MapUnion(DoubleAverage())' \
 *     -mapper readings.py -combiner redlib.hadoop.StreamingCombiner -reducer redlib.hadoop.StreamingReducer ...
 * }</pre>
 *
 * <p>A Text value is a number, or JSON, or else itself; a result that is no string is written as JSON. Other Writables
 * are taken and given as by {@link HadoopReductions}.
 */
public class StreamingReducer implements Reducer<Object, Writable, Object, Writable> {
    /** The property that holds the spec, which must be a {@code MapUnion}. */
    public static final String REDUCTION = "redlib.reduction";

    /** Starts a value that is a combiner's state. No UTF-8 has these bytes. */
    static final byte[] STATE_MARK = {(byte) 0xFF, (byte) 0xC0, (byte) 0xF5, (byte) 0xFE};

    Installed installed;

    private JobConf conf;
    private Class<?> outputClass;
    private TextValues text;

    /** For Hadoop. */
    public StreamingReducer() {}

    @Override
    public final void configure(JobConf job) {
        String spec = job.get(REDUCTION);
        if (spec == null) {
            throw new IllegalArgumentException("name the reduction: -D '" + REDUCTION + "=MapUnion(LongSum())'");
        }
        if (StreamingReducer.class.equals(job.getCombinerClass())) {
            throw new IllegalArgumentException("as a combiner, StreamingReducer would give a mean of means or a count"
                + " of counts; use " + StreamingCombiner.class.getName());
        }
        conf = job;
        outputClass = job.getOutputValueClass();
        // Text has no width, so its numbers are Python's.
        boolean wide = job.getMapOutputValueClass() == Text.class;
        installed = new Installed(wide ? Reductions.parseWide(spec) : Reductions.parse(spec), Writable.class, job);
        if (!installed.keyed) {
            throw new IllegalArgumentException("Hadoop's key is the outer MapUnion: use MapUnion(" + spec + ")");
        }
        text = new TextValues(installed.byKey);
    }

    @Override
    public final void reduce(Object key, Iterator<Writable> values, OutputCollector<Object, Writable> output,
            Reporter reporter) throws IOException {
        Writable result;
        try {
            Object state = installed.byKey.start();
            while (values.hasNext()) {
                state = add(state, values.next());
            }
            result = output(state);
        } catch (RuntimeException e) {
            throw Installed.failure(key, e);
        }
        output.collect(key, result);
    }

    @Override
    public final void close() {}

    Writable output(Object state) throws IOException {
        Object result = installed.byKey.finish(state);
        return outputClass == Text.class ? new Text(TextValues.print(result))
            : Writables.toWritable(result, outputClass, conf);
    }

    private Object add(Object state, Writable value) throws IOException {
        if (!(value instanceof Text)) {
            return installed.byKey.add(state, installed.value(value));
        }
        byte[] bytes = ((Text) value).getBytes();
        int length = ((Text) value).getLength();
        if (Arrays.equals(bytes, 0, Math.min(length, STATE_MARK.length), STATE_MARK, 0, STATE_MARK.length)) {
            return installed.byKey.merge(state, installed.load(Arrays.copyOfRange(bytes, STATE_MARK.length, length)));
        }
        return installed.byKey.add(state, text.parse(value.toString()));
    }
}
