package redlib.hadoop;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ReflectionUtils;
import redlib.Aggregation;
import redlib.Each;
import redlib.SkipNone;
import redlib.Together;
import redlib.Tuple;
import redlib.WrongValueException;

/** Finds out whether a reduction fits a job's types, by reducing a sample of what the mapper writes. */
final class TypeCheck {
    private final Installed installed;

    private TypeCheck(Installed installed) {
        this.installed = installed;
    }

    /** Throws for a mismatch. Tells whether the reduction takes the mapper's Writables, and not plain values. */
    static boolean run(Installed installed, Job job) throws IOException {
        checkKeys(installed, job);
        Class<?> written = installed.valueClass;
        if (!Writable.class.isAssignableFrom(written)) {
            throw new IllegalArgumentException("the mapper writes " + written.getName() + ", which is no Writable");
        }
        TypeCheck check = new TypeCheck(installed);
        Configuration conf = job.getConfiguration();
        try {
            check.result(Writables.sample(written, conf), job);
            return false;
        } catch (WrongValueException | ClassCastException mismatch) {
            boolean usersOwn = mismatch instanceof ClassCastException;
            if (usersOwn && check.takes(ReflectionUtils.newInstance(written, conf), job)) {
                return true;
            }
            throw new IllegalArgumentException("the mapper writes " + written.getSimpleName() + " values, which "
                + installed.whole + " does not take: " + mismatch.getMessage(), mismatch);
        }
    }

    private static void checkKeys(Installed installed, Job job) {
        String output = job.getOutputKeyClass().getSimpleName();
        if (!installed.keyed && job.getOutputKeyClass() != NullWritable.class) {
            throw new IllegalArgumentException(installed.whole + " gives one result for all keys, so the output key"
                + " must be NullWritable, not " + output + ". For one by key, use MapUnion(" + installed.whole + ").");
        }
        if (installed.keyed && job.getOutputKeyClass() != job.getMapOutputKeyClass()) {
            throw new IllegalArgumentException("the mapper writes " + job.getMapOutputKeyClass().getSimpleName()
                + " keys, but the job's output key is " + output + ", and a reduction does not change keys");
        }
    }

    private boolean takes(Object sample, Job job) throws IOException {
        try {
            result(sample, job);
            return true;
        } catch (WrongValueException | ClassCastException mismatch) {
            return false;
        }
    }

    private void result(Object sample, Job job) throws IOException {
        Optional<Object> result = resultFor(installed.byKey, sample);
        Class<?> output = job.getOutputValueClass();
        if (result.isPresent() && !Writables.fits(result.get(), output)) {
            throw new IllegalArgumentException(installed.whole + " gives " + kind(result.get()) + " results for "
                + installed.valueClass.getSimpleName() + " values, but the job's output value is "
                + output.getSimpleName());
        }
    }

    /** A result of the kind that the job will have, unless the sample cannot show that. */
    private Optional<Object> resultFor(Aggregation<?, ?, ?> reduction, Object sample) throws IOException {
        // An array's length and items are unknown, so Each can be checked no further than this.
        if (reduction instanceof Each && sample instanceof List) {
            return Optional.of(Tuple.of());
        }
        if (reduction instanceof SkipNone) {
            return sample == null ? Optional.empty() : resultFor(((SkipNone<?, ?>) reduction).inner(), sample);
        }
        if (reduction instanceof Together) {
            for (Aggregation<?, ?, ?> part : ((Together<?>) reduction).parts().values()) {
                resultFor(part, sample);
            }
            return Optional.of(Map.of());
        }
        return rehearse(reduction, sample);
    }

    /** Does once what the job will do: adds, shuffles, merges and finishes. */
    @SuppressWarnings("unchecked")
    private Optional<Object> rehearse(Aggregation<?, ?, ?> typed, Object sample) throws IOException {
        Aggregation<Object, Object, Object> reduction = (Aggregation<Object, Object, Object>) typed;
        Object state;
        Object result;
        try {
            state = reduction.merge(reduction.add(reduction.start(), sample), reduction.add(reduction.start(), sample));
            result = reduction.finish(state);
        } catch (WrongValueException | ClassCastException mismatch) {
            throw mismatch;
        } catch (RuntimeException notThisValue) {
            // A user's reduction may want more of a value than its type, such as text that is a date.
            return Optional.empty();
        }
        installed.codec.decode(installed.codec.encode(reduction.save(state)));
        return Optional.ofNullable(result);
    }

    private static String kind(Object result) {
        for (Class<?> type : List.of(Map.class, Set.class, List.class)) {
            if (type.isInstance(result)) {
                return type.getSimpleName();
            }
        }
        return result.getClass().getSimpleName();
    }
}
