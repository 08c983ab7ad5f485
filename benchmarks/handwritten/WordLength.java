import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

public class WordLength extends Summing {
    private final long[] counts = new long[21];

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
        byte[] bytes = line.getBytes();
        for (int at = 0; at < line.getLength(); at++) {
            if (isLetter(bytes[at])) {
                int start = at;
                at = wordEnd(bytes, at, line.getLength());
                counts[Math.min(at - start, 20)]++;
            }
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
        run(WordLength.class, arguments);
    }
}
