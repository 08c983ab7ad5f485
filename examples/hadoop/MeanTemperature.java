package examples.hadoop;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import redlib.hadoop.HadoopReductions;

/** The mean for each station in lines such as {@code Oslo;-3.5}, converted by one line. */
public final class MeanTemperature {
    private MeanTemperature() {}

    /** Writes each station with its temperature. */
    public static final class Readings extends Mapper<Object, Text, Text, DoubleWritable> {
        private final Text station = new Text();
        private final DoubleWritable temperature = new DoubleWritable();

        @Override
        protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
            String[] fields = line.toString().split(";");
            station.set(fields[0]);
            temperature.set(Double.parseDouble(fields[1]));
            context.write(station, temperature);
        }
    }

    /** The reducer that the converted job no longer needs. It cannot be a combiner, so every reading is shuffled. */
    public static final class Mean extends Reducer<Text, DoubleWritable, Text, DoubleWritable> {
        @Override
        protected void reduce(Text station, Iterable<DoubleWritable> temperatures, Context context)
                throws IOException, InterruptedException {
            double sum = 0;
            long count = 0;
            for (DoubleWritable temperature : temperatures) {
                sum += temperature.get();
                count++;
            }
            context.write(station, new DoubleWritable(sum / count));
        }
    }

    /** The job as it was. */
    public static Job stockJob(Configuration conf, String input, String output) throws IOException {
        Job job = Job.getInstance(conf, "MeanTemperature");
        job.setJarByClass(MeanTemperature.class);
        job.setMapperClass(Readings.class);
        job.setReducerClass(Mean.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(DoubleWritable.class);
        FileInputFormat.addInputPath(job, new Path(input));
        FileOutputFormat.setOutputPath(job, new Path(output));
        return job;
    }

    /** The job with one more line. */
    public static Job convertedJob(Configuration conf, String input, String output) throws IOException {
        Job job = stockJob(conf, input, output);
        HadoopReductions.install(job, "MapUnion(DoubleAverage())");
        return job;
    }

    /** Takes an input path and an output folder. */
    public static void main(String[] paths) throws Exception {
        System.exit(convertedJob(new Configuration(), paths[0], paths[1]).waitForCompletion(true) ? 0 : 1);
    }
}
