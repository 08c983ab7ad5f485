import examples.hadoop.WordCount;
import java.util.Scanner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Runs a word count for each line of its input: "stock", "converted" or "mapper", a tab and an output folder. */
public final class HadoopWordCount {
    private HadoopWordCount() {}

    /** Takes the input file, and then properties as {@code name=value}. */
    public static void main(String[] arguments) throws Exception {
        Configuration conf = new Configuration();
        for (int i = 1; i < arguments.length; i++) {
            conf.set(arguments[i].split("=", 2)[0], arguments[i].split("=", 2)[1]);
        }
        for (Scanner orders = new Scanner(System.in); orders.hasNextLine(); ) {
            String[] order = orders.nextLine().split("\t");
            Job job = order[0].equals("converted") ? WordCount.convertedJob(conf, arguments[0], order[1])
                : WordCount.stockJob(conf, arguments[0], order[1]);
            if (order[0].equals("mapper")) {
                job.setNumReduceTasks(0);
                job.setOutputFormatClass(NullOutputFormat.class);
            }
            System.out.println(job.waitForCompletion(false));
        }
    }
}
