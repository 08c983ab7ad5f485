package examples.hadoop;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import redlib.hadoop.HadoopReductions;

/** Hadoop's usual word count, converted by one line. */
public final class WordCount {
    private WordCount() {}

    /** Writes each word with a 1. */
    public static final class Words extends Mapper<Object, Text, Text, IntWritable> {
        private final Text word = new Text();
        private final IntWritable once = new IntWritable(1);

        @Override
        protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
            for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
                word.set(words.nextToken());
                context.write(word, once);
            }
        }
    }

    /** The combiner and reducer, which the converted job no longer needs. */
    public static final class Total extends Reducer<Text, IntWritable, Text, IntWritable> {
        private final IntWritable total = new IntWritable();

        @Override
        protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            total.set(0);
            counts.forEach(count -> total.set(total.get() + count.get()));
            context.write(word, total);
        }
    }

    /** The job as it was. */
    public static Job stockJob(Configuration conf, String input, String output) throws IOException {
        Job job = Job.getInstance(conf, "WordCount");
        job.setJarByClass(WordCount.class);
        job.setMapperClass(Words.class);
        job.setCombinerClass(Total.class);
        job.setReducerClass(Total.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.addInputPath(job, new Path(input));
        FileOutputFormat.setOutputPath(job, new Path(output));
        return job;
    }

    /** The job with one more line. */
    public static Job convertedJob(Configuration conf, String input, String output) throws IOException {
        Job job = stockJob(conf, input, output);
        HadoopReductions.install(job, "MapUnion(IntegerSum())");
        return job;
    }

    /** Takes an input path and an output folder. */
    public static void main(String[] paths) throws Exception {
        System.exit(convertedJob(new Configuration(), paths[0], paths[1]).waitForCompletion(true) ? 0 : 1);
    }
}
