package redlib.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.streaming.PipeMapRunner;
import org.apache.hadoop.streaming.PipeMapper;
import org.junit.jupiter.api.Test;
import redlib.Reductions;

class StreamingTest extends LocalJobs {
    @Test
    void meansAreRightWithAndWithoutTheCombiner() throws Exception {
        for (boolean combine : new boolean[] {false, true}) {
            assertEquals(Map.of("a", "4.0", "b", "0.5"),
                stream("MapUnion(DoubleAverage())", combine, "a\t1\na\t2\nb\t.5\na\t3\n", "a\t1e1\n"));
        }
    }

    @Test
    void nestedValuesAreJson() throws Exception {
        assertEquals(Map.of("k", "{\"é\\\"\": {\"n\": 2, \"sum\": 4294967296}}"),
            stream("MapUnion(MapUnion(Together(n=Count(), sum=IntegerSum())))", true,
                "k\t{\"\\u00e9\\\"\": 2147483648}\n", "k\t{ \"é\\\"\" : 2147483648 }\n"));
    }

    @Test
    void theReducerRefusesToBeACombiner() {
        JobConf job = new JobConf(conf());
        job.set(StreamingReducer.REDUCTION, "MapUnion(Average())");
        job.setCombinerClass(StreamingReducer.class);
        assertThrows(IllegalArgumentException.class, () -> new StreamingReducer().configure(job));
    }

    @Test
    void textIsANumberOrJsonOrItself() {
        TextValues text = new TextValues(Reductions.parse("Sum()"));
        assertEquals(Arrays.asList(7L, -0.5, 1e3, Double.NaN, Double.NEGATIVE_INFINITY, true, null, List.of(), "\t"),
            text.parse(" [007, -.5, 1E3, nan, -Infinity, True, null, [], \"\\t\"] "));
        assertEquals(BigInteger.TEN.pow(30), text.parse("1" + "0".repeat(30)));
        for (String other : List.of("", "owl", "nancy", "1 2", "12e", "[1,]", "{\"a\"}", "\"\\x\"", "[".repeat(9999))) {
            assertEquals(other, text.parse(other));
        }
        assertEquals(new BigDecimal("0.10"), new TextValues(Reductions.parse("BigDecimalSum()")).parse("0.10"));
    }

    /** What {@code mapred streaming -mapper cat} sets up. That command itself needs Hadoop's unshaded jars. */
    private Map<String, String> stream(String spec, boolean combine, String... texts) throws Exception {
        JobConf job = new JobConf(conf());
        job.set(StreamingReducer.REDUCTION, spec);
        job.set("stream.map.streamprocessor", "cat");
        job.setMapRunnerClass(PipeMapRunner.class);
        job.setMapperClass(PipeMapper.class);
        job.set("mapred.input.format.class", "org.apache.hadoop.mapred.TextInputFormat");
        if (combine) {
            job.setCombinerClass(StreamingCombiner.class);
        }
        job.setReducerClass(StreamingReducer.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(Text.class);
        FileInputFormat.addInputPath(job, new Path(input(texts)));
        FileOutputFormat.setOutputPath(job, new Path(output()));
        try (JobClient client = new JobClient(job)) {
            RunningJob running = client.submitJob(job);
            running.waitForCompletion();
            assertTrue(running.isSuccessful());
        }
        return read(job);
    }
}
