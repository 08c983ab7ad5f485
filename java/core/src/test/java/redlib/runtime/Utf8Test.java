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
    private static final int TRIALS = 20_000;
    private static final int LENGTH = 16_500;
    /** The start, the ends of the first window and of the first tile, and the end. */
    private static final int[] PLACES = {0, 128, 16_384, LENGTH};
    private static final byte[][] BACKGROUNDS = {
        filled("", "a"), filled("é", "a"), filled("語", "a"), filled("a", "я"), filled("", "語"), filled("", "𝄞я"),
    };

    @Test
    void agreesWithTheJdkWhereverASequenceLies() {
        Random random = new Random(1);
        Utf8 blocks = new Utf8();
        int valid = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            byte[] text = BACKGROUNDS[trial % BACKGROUNDS.length].clone();
            int at = PLACES[random.nextInt(PLACES.length)] + random.nextInt(16) - 8;
            for (int i = Math.max(0, at), end = Math.min(LENGTH, i + 1 + random.nextInt(4)); i < end; i++) {
                text[i] = (byte) EDGES[random.nextInt(EDGES.length)];
            }
            byte[] again = new String(text, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8);
            boolean expected = Arrays.equals(again, text);
            byte[] padded = Arrays.copyOf(text, LENGTH + Memory.SLACK);
            assertEquals(expected, Utf8.isValid(padded, 0, LENGTH));
            assertEquals(expected, blocks.isValidBlock(padded, 0, LENGTH));
            valid += expected ? 1 : 0;
        }
        assertTrue(valid > TRIALS / 100 && valid < TRIALS / 2);
    }

    private static byte[] filled(String start, String unit) {
        String text = start + unit.repeat(LENGTH / 2 / unit.getBytes(StandardCharsets.UTF_8).length * 2 - 8);
        return Arrays.copyOf(text.getBytes(StandardCharsets.UTF_8), LENGTH);
    }
}
