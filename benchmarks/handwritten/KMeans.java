import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

public class KMeans extends Summing {
    private final Map<Integer, double[]> sums = new HashMap<>();
    private double[][] centres;
    private boolean moved;

    private static double[] numbers(String line) {
        String[] fields = line.split(" ");
        double[] numbers = new double[fields.length];
        Arrays.setAll(numbers, i -> Double.parseDouble(fields[i]));
        return numbers;
    }

    @Override
    protected void setup(Context context) {
        String[] lines = context.getConfiguration().get("centres").split(";");
        centres = Arrays.stream(lines).map(KMeans::numbers).toArray(double[][]::new);
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
        double[] point = numbers(line.toString());
        int axes = point.length - 1;
        int nearest = 0;
        double least = Double.MAX_VALUE;
        for (int c = 0; c < centres.length; c++) {
            double squares = 0;
            for (int i = 0; i < axes; i++) {
                squares += (point[i] - centres[c][i]) * (point[i] - centres[c][i]);
            }
            if (squares < least) {
                least = squares;
                nearest = c;
            }
        }
        if (!moved && point[axes] != nearest) {
            moved = true;
            context.getCounter("Flags", "moved").increment(1);
        }
        point[axes] = 1;
        double[] sum = sums.computeIfAbsent(nearest, absent -> new double[point.length]);
        for (int i = 0; i <= axes; i++) {
            sum[i] += point[i];
        }
    }

    @Override
    protected Map<?, double[]> sums() {
        return sums;
    }

    public static void main(String[] arguments) throws Exception {
        long moves = run(KMeans.class, arguments).getCounters().findCounter("Flags", "moved").getValue();
        System.err.println("moved = " + (moves > 0));
    }
}
