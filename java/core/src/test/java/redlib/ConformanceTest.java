package redlib;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConformanceTest {
    static Stream<String> vectors() throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("redlib.vectors"))).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"));
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void holds(String vector) {
        String[] fields = vector.split(" :| => ", 3);
        Aggregation<Object, Object, Object> reduction = Reductions.parseWide(fields[0]);
        assertEquals(fields[0], reduction.toString());
        for (boolean cut : new boolean[] {false, true}) {
            if (fields[2].endsWith("Error")) {
                Class<? extends Exception> error =
                        fields[2].equals("EmptyError") ? EmptyException.class : WrongValueException.class;
                assertThrows(error, () -> run(reduction, fields[1], cut));
            } else {
                assertEquals(Literals.read(fields[2]).get(0), run(reduction, fields[1], cut));
            }
        }
    }

    private static Object run(Aggregation<Object, Object, Object> reduction, String splits, boolean cut) {
        Accumulator<Object, Object> total = reduction.accumulator();
        for (String split : splits.split("\\|", -1)) {
            List<Object> values = Literals.read(split);
            if (!values.isEmpty() && values.get(0) instanceof byte[]) {
                total.merge(reduction.accumulator((byte[]) values.get(0)));
            } else if (cut) {
                total.merge(reduction.accumulator(reduction.accumulator().addAll(values).toBytes()));
            } else {
                total.addAll(values);
            }
        }
        return total.result();
    }
}
