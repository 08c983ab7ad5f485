package redlib.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import examples.hadoop.MeanTemperature;
import examples.hadoop.WordCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.junit.jupiter.api.Test;

class ExamplesTest extends LocalJobs {
    private static final int MANY_KEYS = 10_000_000;

    @Test
    void wordCountEqualsTheStockJob() throws Exception {
        Random random = new Random(0);
        StringBuilder text = new StringBuilder("a a\0 a\0\0 𝄞 é ");
        for (int i = 0; i < 50_000; i++) {
            text.append("prefix".repeat(random.nextInt(4))).append(random.nextInt(2000)).append(i % 9 > 0 ? ' ' : '\n');
        }
        String input = input(text.toString(), "", "a é");
        Job job = WordCount.convertedJob(conf(), input, output());
        job.setNumReduceTasks(2);
        assertEquals(run(WordCount.stockJob(conf(), input, output())), run(job));
    }

    @Test
    void meansAreExactHoweverOftenTheCombinerRuns() throws Exception {
        String input = input("a;1\na;2\na;3\nwide;1e16\nwide;1\n" + "b;0.1\n".repeat(100_000), "a;10\nwide;-1e16");
        Map<String, String> expected = Map.of("a", "4.0", "wide", String.valueOf(1 / 3.0), "b", "0.1");
        assertEquals(expected, run(MeanTemperature.convertedJob(conf(), input, output())));

        Configuration tiny = conf();
        tiny.set(TaskMemory.PROPERTY, "1");
        tiny.setInt("mapreduce.task.io.sort.mb", 1);
        Job often = MeanTemperature.convertedJob(tiny, input, output());
        assertEquals(expected, run(often));
        assertTrue(count(often, TaskCounter.COMBINE_INPUT_RECORDS) > count(often, TaskCounter.MAP_INPUT_RECORDS));

        Job never = MeanTemperature.convertedJob(tiny, input, output());
        never.getConfiguration().unset("mapreduce.job.combine.class");
        assertEquals(expected, run(never));
        assertEquals(0, count(never, TaskCounter.COMBINE_INPUT_RECORDS));
    }

    static final class ByLength extends Partitioner<Text, IntWritable> {
        @Override
        public int getPartition(Text word, IntWritable count, int partitions) {
            return word.getLength() % partitions;
        }
    }

    @Test
    void theJobKeepsItsPartitioner() throws Exception {
        String output = output();
        Job job = WordCount.stockJob(conf(), input("a bb c bb"), output);
        job.setPartitionerClass(ByLength.class);
        job.setNumReduceTasks(2);
        HadoopReductions.install(job, "MapUnion(Count())");
        run(job);
        assertEquals("bb\t2\n", Files.readString(Path.of(output, "part-r-00000")));
    }

    static final class DistinctWords extends Mapper<Object, Text, Text, IntWritable> {
        @Override
        protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
            Text word = new Text();
            IntWritable one = new IntWritable(1);
            for (int i = 0; i < MANY_KEYS; i++) {
                word.set("key-" + i);
                context.write(word, one);
            }
        }
    }

    @Test
    void tenMillionKeysPassThroughOneMapTaskIn512Megabytes() throws Exception {
        assertTrue(Runtime.getRuntime().maxMemory() <= 512 << 20);
        Configuration conf = conf();
        conf.setInt("mapreduce.task.io.sort.mb", 100);
        Job job = WordCount.stockJob(conf, input("one line"), output());
        job.setMapperClass(DistinctWords.class);
        job.setOutputFormatClass(NullOutputFormat.class);
        HadoopReductions.install(job, "MapUnion(IntegerSum())");
        assertTrue(job.waitForCompletion(false));
        assertEquals(MANY_KEYS, count(job, TaskCounter.REDUCE_OUTPUT_RECORDS));
    }

    private static long count(Job job, TaskCounter counter) throws IOException {
        return job.getCounters().findCounter(counter).getValue();
    }
}
