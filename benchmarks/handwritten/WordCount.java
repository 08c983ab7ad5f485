import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

public class WordCount extends Summing {
    private final Map<String, double[]> counts = new HashMap<>();

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
        byte[] bytes = line.getBytes();
        for (int at = 0; at < line.getLength(); at++) {
            if (isLetter(bytes[at])) {
                int start = at;
                for (int end = wordEnd(bytes, at, line.getLength()); at < end; at++) {
                    bytes[at] -= bytes[at] >= 'a' ? 32 : 0;
                }
                String word = new String(bytes, start, at - start, StandardCharsets.ISO_8859_1);
                counts.computeIfAbsent(word, absent -> new double[1])[0]++;
            }
        }
    }

    @Override
    protected Map<?, double[]> sums() {
        return counts;
    }

    public static void main(String[] arguments) throws Exception {
        run(WordCount.class, arguments);
    }
}
