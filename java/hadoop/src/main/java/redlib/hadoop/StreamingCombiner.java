package redlib.hadoop;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** The combiner for a {@link StreamingReducer} of Text values. It passes on a state, and not a result. */
public final class StreamingCombiner extends StreamingReducer {
    /** For Hadoop. */
    public StreamingCombiner() {}

    @Override
    Writable output(Object state) throws IOException {
        byte[] saved = installed.save(state);
        Text marked = new Text(STATE_MARK);
        marked.append(saved, 0, saved.length);
        return marked;
    }
}
