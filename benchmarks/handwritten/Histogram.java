import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

public class Histogram extends Summing {
    private final long[] counts = new long[768];

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
        String[] fields = line.toString().split(" ");
        for (int channel = 0; channel < 3; channel++) {
            counts[256 * channel + Integer.parseInt(fields[channel])]++;
        }
    }

    @Override
    protected Map<?, double[]> sums() {
        Map<Integer, double[]> sums = new HashMap<>();
        for (int key = 0; key < counts.length; key++) {
            if (counts[key] > 0) {
                sums.put(key, new double[] {counts[key]});
            }
        }
        return sums;
    }

    public static void main(String[] arguments) throws Exception {
        run(Histogram.class, arguments);
    }
}
