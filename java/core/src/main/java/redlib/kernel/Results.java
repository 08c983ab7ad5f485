package redlib.kernel;

import java.io.ByteArrayOutputStream;

/** Results for Python that were finished outside a {@link Table}. */
public final class Results {
    private Results() {}

    /** A plain value as a Python pickle. */
    public static byte[] pickle(Object result) {
        Pickle out = new Pickle();
        out.value(result);
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (byte[] segment : out.close()) {
            whole.writeBytes(segment);
        }
        return whole.toByteArray();
    }
}
