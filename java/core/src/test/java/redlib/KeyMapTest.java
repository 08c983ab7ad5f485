package redlib;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyMapTest {
    /** "Aa" and "BB" have one hash code, and so do all strings of as many of them. */
    private static String colliding(int number) {
        return Integer.toBinaryString(number | 1 << 10).replace("0", "Aa").replace("1", "BB");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void behavesAsALinkedHashMap(boolean collide) {
        Random random = new Random(1);
        Map<Object, Object> expected = new LinkedHashMap<>();
        Map<Object, Object> actual = new KeyMap();
        for (int step = 1; step <= 30_000; step++) {
            int number = random.nextInt(700);
            Object key = number == 0 ? null : collide ? colliding(number) : (Object) number;
            assertEquals(expected.get(key), actual.get(key));
            if (random.nextInt(3) == 0) {
                assertEquals(expected.remove(key), actual.remove(key));
            } else {
                assertEquals(expected.put(key, step), actual.put(key, step));
            }
            if (step % 1000 == 0) {
                for (Map<Object, Object> map : List.of(expected, actual)) {
                    map.values().removeIf(value -> (int) value % 5 == 0);
                    map.replaceAll((any, value) -> (int) value + 1);
                }
                assertEquals(new ArrayList<>(expected.entrySet()), new ArrayList<>(actual.entrySet()));
                assertEquals(expected.size(), actual.size());
            }
        }
    }
}
