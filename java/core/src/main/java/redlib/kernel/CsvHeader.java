package redlib.kernel;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Spots the rows that may repeat a file's header, for Python to judge: they hold a column's name in one column. */
final class CsvHeader {
    /** Where to look. It is never the first column, and each name has at least two bytes. */
    final int column;

    private final Set<ByteBuffer> names = new HashSet<>();
    private final boolean[] hashes = new boolean[1024];

    /** From the column, and then each name in each way that it may be quoted. */
    CsvHeader(List<?> options) {
        column = ((Number) options.get(0)).intValue();
        for (Object name : options.subList(1, options.size())) {
            byte[] bytes = ((String) name).getBytes(StandardCharsets.UTF_8);
            names.add(ByteBuffer.wrap(bytes));
            hashes[hash(bytes, 0, bytes.length)] = true;
        }
    }

    boolean isName(byte[] bytes, int start, int end) {
        return hashes[hash(bytes, start, end)] && names.contains(ByteBuffer.wrap(bytes, start, end - start));
    }

    /** Of the second byte and the last but one, since the outer two may be quotes. */
    private static int hash(byte[] bytes, int start, int end) {
        return bytes[start + 1] + 33 * (bytes[end - 2] + 5 * (end - start)) & 1023;
    }
}
