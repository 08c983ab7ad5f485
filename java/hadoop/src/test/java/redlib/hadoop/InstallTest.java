package redlib.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Test;
import redlib.Aggregation;
import redlib.Bytes;
import redlib.Combine;
import redlib.Count;
import redlib.Fold;
import redlib.MapUnion;
import redlib.Reduction;
import redlib.Reductions;
import redlib.Together;
import redlib.Tuple;

/** Jobs whose mapper passes on the pairs of sequence files, whose reader fills one Writable again and again. */
class InstallTest extends LocalJobs {
    public static final class Texts extends ArrayWritable {
        public Texts() {
            super(Text.class);
        }
    }

    static final class Gcd implements Reduction<Integer> {
        @Override
        public Integer reduce(Integer first, Integer second) {
            return second == 0 ? first : reduce(second, first % second);
        }

        @Override
        public boolean commutative() {
            return true;
        }
    }

    static final class AddsInPlace implements Reduction<LongWritable> {
        @Override
        public LongWritable reduce(LongWritable first, LongWritable second) {
            first.set(first.get() + second.get());
            return first;
        }

        @Override
        public boolean commutative() {
            return true;
        }
    }

    static final class Joined extends Aggregation<String, TreeSet<String>, String> implements Serializable {
        private static final long serialVersionUID = 1L;

        private final String separator;

        Joined(String separator) {
            this.separator = separator;
        }

        @Override
        public TreeSet<String> start() {
            return new TreeSet<>();
        }

        @Override
        public TreeSet<String> add(TreeSet<String> state, String value) {
            state.add(value);
            return state;
        }

        @Override
        public TreeSet<String> merge(TreeSet<String> first, TreeSet<String> second) {
            first.addAll(second);
            return first;
        }

        @Override
        public String finish(TreeSet<String> state) {
            return String.join(separator, state);
        }

        @Override
        public boolean commutative() {
            return true;
        }
    }

    @Test
    void scalars() throws Exception {
        assertEquals(3L, reduce("Count()", LongWritable.class, Text.class, "x", "x", "x"));
        assertEquals("𝄞", reduce("Maximum()", Text.class, Text.class, "ﬃ", "𝄞", "a"));
        assertEquals(false, reduce("BooleanAND()", BooleanWritable.class, BooleanWritable.class, true, false, true));
        assertEquals(2.5f, reduce("FloatAverage()", FloatWritable.class, FloatWritable.class, 1f, 2f, 4.5f));
        assertEquals(Long.MAX_VALUE, reduce("LongSum()", VLongWritable.class, VLongWritable.class,
            Long.MAX_VALUE, Long.MAX_VALUE, -Long.MAX_VALUE));
        long most = Long.MAX_VALUE;
        assertEquals(3L, reduce("LongSum()", LongWritable.class, LongWritable.class,
            most, most, most, -most, -most, 3L, -most));
        assertEquals(1.0, reduce("DoubleSum()", DoubleWritable.class, LongWritable.class, most, 1L, -most));
        Bytes high = Bytes.of(new byte[] {-1});
        assertEquals(high, reduce("Maximum()", BytesWritable.class, BytesWritable.class,
            Bytes.of(new byte[] {1, 2, 3}), high, Bytes.of(new byte[0])));
    }

    @Test
    void nestedReductionsKeepTheirWritables() throws Exception {
        assertEquals(Map.of("a", 1, "b", 3), reduce("MapUnion(IntegerSum())", MapWritable.class, MapWritable.class,
            Map.of("a", 1), Map.of("b", 1), Map.of("b", 2)));
        assertEquals(Map.of(7, Map.of("x", 1.5)), reduce("MapUnion(MapUnion(Average()))", MapWritable.class,
            MapWritable.class, Map.of(7, Map.of("x", 1)), Map.of(), Map.of(7, Map.of("x", 2))));
        Object union = reduce("SetUnion()", Texts.class, Texts.class, List.of("a"), List.of("b"), List.of("a", "c"));
        assertEquals(List.of("a", "b", "c"), List.copyOf(new TreeSet<>((List<?>) union)));
        assertEquals(List.of("a", 2.0), reduce("Each(Minimum(), Average())", ListWritable.class, ListWritable.class,
            List.of("b", 1), List.of("a", 2), List.of("c", 3)));
        assertEquals(Map.of("top", List.of(9, 5), "spread", 8.0, "range", List.of(1.0, 9.0), "all", 225L),
            reduce("Together(top=Largest(2), spread=Variance(), range=Quantiles(0, 1), all=LongMultiplication())",
                MapWritable.class, IntWritable.class, 5, 1, 9, 5));
    }

    @Test
    void usersOwnReductions() throws Exception {
        assertEquals(Map.of("gcd", 6, "n", 3L), reduce(new Together<Integer>("gcd", new Gcd()).and("n", new Count()),
            MapWritable.class, IntWritable.class, 12, 18, 30));
        assertEquals(6L, reduce(new AddsInPlace(), LongWritable.class, LongWritable.class, 1L, 2L, 3L));
        assertEquals("a|b", reduce(new Joined("|"), Text.class, Text.class, "b", "a", "b"));
        Reduction<Integer> either = (Reduction<Integer> & Serializable) (first, second) -> first | second;
        assertEquals(7, reduce(new Combine<>(either, true), IntWritable.class, IntWritable.class, 1, 2, 4));
    }

    @Test
    void aReductionWithNoKeysGivesOneResult() throws Exception {
        Job job = job(DoubleWritable.class, IntWritable.class, 1, 2, 3, 10);
        job.setMapOutputKeyClass(LongWritable.class);
        job.setOutputKeyClass(NullWritable.class);
        job.setNumReduceTasks(2);
        HadoopReductions.install(job, "Average()");
        assertEquals(Map.of("", "4.0"), run(job));
    }

    @Test
    void aResultThatDoesNotFitFailsTheJob() throws Exception {
        Job job = job(IntWritable.class, IntWritable.class, Integer.MAX_VALUE, 1);
        HadoopReductions.install(job, "MapUnion(LongSum())");
        assertFalse(job.waitForCompletion(false));
    }

    @Test
    void mismatchesAreNamedAtInstall() throws Exception {
        refused("MapUnion(IntegerSum())", IntWritable.class, Text.class, "Text", "IntegerSum");
        refused("MapUnion(LongSum())", LongWritable.class, DoubleWritable.class, "DoubleWritable", "LongSum");
        refused("MapUnion(DoubleAverage())", IntWritable.class, IntWritable.class, "Double", "IntWritable");
        refused("MapUnion(IntegerAverage())", DoubleWritable.class, IntWritable.class, "Integer", "DoubleWritable");
        refused("MapUnion(SetUnion())", Texts.class, Text.class, "Text", "SetUnion");
        refused("MapUnion(SetUnion())", MapWritable.class, Texts.class, "Set", "MapWritable");
        refused("MapUnion(Together(n=Count(), sum=Sum()))", MapWritable.class, Text.class, "Text", "Sum");
        refused("MapUnion(First())", Text.class, Text.class, "order");
        refused("IntegerSum()", IntWritable.class, IntWritable.class, "MapUnion(IntegerSum())");
        refused(new MapUnion<>(new Gcd()), Text.class, Text.class, "Text", "Integer");
        refused(new MapUnion<>(new Combine<>(Integer::sum, true)), IntWritable.class, IntWritable.class, "lambda");

        Job job = job(IntWritable.class, IntWritable.class);
        job.setMapOutputKeyClass(Text.class);
        String message = assertThrows(IllegalArgumentException.class,
            () -> HadoopReductions.install(job, "MapUnion(Count())")).getMessage();
        assertTrue(message.contains("Text") && message.contains("LongWritable"), message);
    }

    @Test
    void installingTwiceIsRefused() throws Exception {
        Job job = job(IntWritable.class, IntWritable.class);
        HadoopReductions.install(job, "MapUnion(Count())");
        assertThrows(IllegalArgumentException.class, () -> HadoopReductions.install(job, "MapUnion(Count())"));
    }

    @Test
    void statesComeBackWithTheirTypes() throws IOException {
        JavaValues codec = new JavaValues(conf());
        Object value = Tuple.of(null, (byte) 1, (short) 2, 3, 4L, 0.1f, -0.0, BigInteger.ONE, new BigDecimal("1.50"),
            "\uD800", Set.of(1), Map.of(1, List.of(true)), new Text("t"), LocalDate.of(2024, 2, 29));
        assertEquals(((Tuple) value).toList(), ((Tuple) codec.decode(codec.encode(value))).toList());
    }

    @SuppressWarnings("unchecked")
    private static Fold<Object, Object> fold(Object reduction) {
        return reduction instanceof String ? Reductions.parse((String) reduction) : (Fold<Object, Object>) reduction;
    }

    private void refused(Object reduction, Class<?> output, Class<?> written, String... words) throws IOException {
        Job job = job(output, written);
        Fold<?, ?> fold = fold(reduction);
        String message = assertThrows(IllegalArgumentException.class, () -> HadoopReductions.install(job, fold))
            .getMessage();
        assertTrue(List.of(words).stream().allMatch(message::contains), message);
        assertEquals(written, job.getMapOutputValueClass());
    }

    /** The result for values under one key, as read back from a sequence file. */
    private Object reduce(Object inner, Class<?> output, Class<?> written, Object... values) throws Exception {
        Job job = job(output, written, values);
        job.setOutputFormatClass(SequenceFileOutputFormat.class);
        HadoopReductions.install(job, new MapUnion<>(fold(inner)));
        assertTrue(job.waitForCompletion(false));
        Path part = new Path(FileOutputFormat.getOutputPath(job), "part-r-00000");
        try (SequenceFile.Reader reader = new SequenceFile.Reader(conf(), SequenceFile.Reader.file(part))) {
            LongWritable key = new LongWritable();
            Writable value = (Writable) ReflectionUtils.newInstance(output, null);
            assertTrue(reader.next(key, value));
            assertEquals(42, key.get());
            assertFalse(reader.next(key));
            return Writables.toPlain(value, conf());
        }
    }

    /** A job in which one map task has the last value, and another has those before. */
    private Job job(Class<?> output, Class<?> written, Object... values) throws IOException {
        Configuration conf = conf();
        String input = input();
        int last = Math.max(0, values.length - 1);
        List<Object> all = List.of(values);
        for (List<Object> some : List.of(all.subList(0, last), all.subList(last, all.size()))) {
            Path file = new Path(input, "part" + new File(input).list().length);
            try (SequenceFile.Writer writer = SequenceFile.createWriter(conf, SequenceFile.Writer.file(file),
                    SequenceFile.Writer.keyClass(LongWritable.class), SequenceFile.Writer.valueClass(written))) {
                for (Object value : some) {
                    writer.append(new LongWritable(42), Writables.toWritable(value, written, conf));
                }
            }
        }
        Job job = Job.getInstance(conf);
        job.setInputFormatClass(SequenceFileInputFormat.class);
        job.setOutputKeyClass(LongWritable.class);
        job.setMapOutputValueClass(written);
        job.setOutputValueClass(output);
        FileInputFormat.addInputPath(job, new Path(input));
        FileOutputFormat.setOutputPath(job, new Path(output()));
        return job;
    }
}
