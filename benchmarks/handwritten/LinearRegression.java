import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

public class LinearRegression extends Summing {
    private final double[] sums = new double[5];

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
        String[] fields = line.toString().split(" ");
        double x = Double.parseDouble(fields[0]);
        double y = Double.parseDouble(fields[1]);
        sums[0]++;
        sums[1] += x;
        sums[2] += y;
        sums[3] += x * x;
        sums[4] += x * y;
    }

    @Override
    protected Map<?, double[]> sums() {
        return Map.of(0, sums);
    }

    public static void main(String[] arguments) throws Exception {
        run(LinearRegression.class, arguments);
    }
}
