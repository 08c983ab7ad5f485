import examples.hadoop.WordCount;
import java.util.Scanner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;

/** Runs a word count for each line of its input, which is "stock" or "converted", a tab and an output folder. */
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
            Job job = order[0].equals("stock") ? WordCount.stockJob(conf, arguments[0], order[1])
                : WordCount.convertedJob(conf, arguments[0], order[1]);
            System.out.println(job.waitForCompletion(false));
        }
    }
}
