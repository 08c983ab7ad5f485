package redlib.standalone;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.zip.InflaterInputStream;
import redlib.cluster.Marshal;
import redlib.kernel.Mapper;
import redlib.kernel.Plan;

/** A compiled function, the reduction of what it yields, and in order the pieces of the constants that it reads. */
public final class Stage {
    final Object layout;

    private final Class<? extends Mapper> code;
    private final String spec;
    private final List<BiConsumer<Marshal, Map<?, ?>>> pieces = new ArrayList<>();

    /** The layout is that of a record. */
    public Stage(Class<? extends Mapper> code, Object layout, String spec) {
        this.code = code;
        this.layout = layout;
        this.spec = spec;
    }

    /** Adds constants that never change, as {@link #unpack} reads them. */
    public Stage data(String[] packed) {
        pieces.add((out, globals) -> out.writeBytes(unpack(packed)));
        return this;
    }

    /** Adds a global, which compiled code reads as the one item of a list. */
    public Stage global(String name) {
        pieces.add((out, globals) -> out.value(List.of(globals.get(name))));
        return this;
    }

    Plan plan(Map<?, ?> globals) {
        Marshal constants = new Marshal();
        pieces.forEach(piece -> piece.accept(constants, globals));
        return new Plan(spec, code, constants.toByteArray());
    }

    /** Reads lines of Base64 that hold a zlib stream. */
    static byte[] unpack(String[] packed) {
        byte[] deflated = Base64.getDecoder().decode(String.join("", packed));
        try (InflaterInputStream in = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
