package redlib.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
    private static final int[] EDGES = {
        0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF,
        0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF,
    };

    @Test
    void agreesWithTheJdkWhereverASequenceLies() {
        Random random = new Random(1);
        int valid = 0;
        for (int trial = 0; trial < 100_000; trial++) {
            byte[] text = new byte[2060];
            int at = 1024 * random.nextInt(3) + random.nextInt(16) - 8;
            for (int i = Math.max(0, at), end = i + 1 + random.nextInt(4); i < end; i++) {
                text[i] = (byte) EDGES[random.nextInt(EDGES.length)];
            }
            byte[] again = new String(text, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8);
            boolean expected = Arrays.equals(again, text);
            assertEquals(expected, Utf8.isValid(Arrays.copyOf(text, text.length + Memory.SLACK), 0, text.length));
            valid += expected ? 1 : 0;
        }
        assertTrue(valid > 1000 && valid < 99_000);
    }
}
