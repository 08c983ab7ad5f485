import java.io.IOException;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.ArrayPrimitiveWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** What the hand-written Hadoop programs share. Each combines in its mapper, and writes its sums at the end. */
public abstract class Summing extends Mapper<LongWritable, Text, Text, ArrayPrimitiveWritable> {
    protected abstract Map<?, double[]> sums();

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
        for (Map.Entry<?, double[]> entry : sums().entrySet()) {
            context.write(new Text(entry.getKey().toString()), new ArrayPrimitiveWritable(entry.getValue()));
        }
    }

    public static class Total extends Reducer<Text, ArrayPrimitiveWritable, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<ArrayPrimitiveWritable> parts, Context context)
                throws IOException, InterruptedException {
            double[] total = null;
            for (ArrayPrimitiveWritable part : parts) {
                double[] sums = (double[]) part.get();
                total = total == null ? new double[sums.length] : total;
                for (int i = 0; i < sums.length; i++) {
                    total[i] += sums[i];
                }
            }
            StringJoiner cells = new StringJoiner("\t");
            for (double sum : total) {
                cells.add(Double.toString(sum));
            }
            context.write(key, new Text(cells.toString()));
        }
    }

    static boolean isLetter(int c) {
        return (c | 32) >= 'a' && (c | 32) <= 'z';
    }

    /** The end of the ASCII word that starts here. */
    static int wordEnd(byte[] bytes, int start, int limit) {
        int end = start;
        while (end < limit && (isLetter(bytes[end]) || bytes[end] == '\'')) {
            end++;
        }
        return end;
    }

    static Job run(Class<? extends Summing> mapper, String[] arguments) throws Exception {
        Configuration conf = new Configuration();
        String[] paths = new GenericOptionsParser(conf, arguments).getRemainingArgs();
        Job job = Job.getInstance(conf);
        job.setJarByClass(mapper);
        job.setMapperClass(mapper);
        job.setMapOutputValueClass(ArrayPrimitiveWritable.class);
        job.setReducerClass(Total.class);
        job.setOutputKeyClass(Text.class);
        FileInputFormat.addInputPath(job, new Path(paths[0]));
        FileOutputFormat.setOutputPath(job, new Path(paths[1]));
        if (!job.waitForCompletion(true)) {
            System.exit(1);
        }
        return job;
    }
}
