package redlib.cluster;

import java.io.Serializable;
import java.util.Map;
import redlib.Cbor;

/** How a job's states are shuffled, merged and given back: Python's {@code Plan.for_java}, which explains each. */
public final class JobPlan implements Serializable {
    private static final long serialVersionUID = 1L;

    final String spec;
    final boolean keyed;
    final boolean ordered;
    final int buckets;
    final boolean asLines;
    final String drafts;

    /** Opens the CBOR that Python made. */
    public JobPlan(byte[] data) {
        Map<?, ?> values = (Map<?, ?>) Cbor.decode(data);
        spec = (String) values.get("spec");
        keyed = (Boolean) values.get("keyed");
        ordered = (Boolean) values.get("ordered");
        buckets = Math.toIntExact((Long) values.get("buckets"));
        asLines = (Boolean) values.get("as lines");
        drafts = (String) values.get("drafts");
    }

    /** Tells whether Java has the reduction. */
    public boolean reducesInJava() {
        return spec != null;
    }

    /** Tells whether a task's parts may be merged before the shuffle. */
    public boolean combines() {
        return reducesInJava() && !ordered;
    }
}
