package redlib.kernel;

import java.io.IOException;
import java.util.List;

/** Cuts one format into records. Each record goes to the mapper or is handed back, in order. */
public interface Reader {
    /** Reads a range of whole records, and leaves the mapper's memory as it found it. */
    void read(Input input, long start, long end, Mapper mapper, HandBacks handBacks) throws IOException;

    /** The reader for a name and its options, as a Python source gives them. */
    static Reader of(List<?> spec) {
        switch ((String) spec.get(0)) {
            case "lines":
                return new LineReader(spec.size() > 1 ? (String) spec.get(1) : null);
            case "csv":
                return new CsvReader(spec.subList(1, spec.size()));
            case "json":
                return new JsonReader(spec.get(1));
            case "array":
                return new ArrayReader((String) spec.get(1), (Number) spec.get(2));
            case "values":
                return new ValuesReader(spec.get(1));
            default:
                throw new IllegalArgumentException("no reader for " + spec);
        }
    }
}
