package redlib;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each value to several reductions, and returns their results by name.
 *
 * <pre>{@code
 * new Together<Double>("low", new DoubleMinimum()).and("n", new Count())
 *         .reduceAll(List.of(2.0, 5.0));   // {low=2.0, n=2}
 * }</pre>
 *
 * @param <V> the values
 */
public final class Together<V> extends SideBySide<V, Map<String, Object>> {
    private final List<String> names;

    /** Starts with one part; {@link #and} adds others. */
    public Together(String name, Fold<? super V, ?> part) {
        this(Map.of(name, part));
    }

    /** Takes the parts in the map's order. Saved state follows that order, and {@code Map.of} has no fixed one. */
    public Together(Map<String, ? extends Fold<? super V, ?>> parts) {
        super(aggregations(parts.values()), traitsOf(parts.values()) | Traits.OTHER_RESULT);
        names = List.copyOf(parts.keySet());
        for (String name : names) {
            if (!Spec.isName(name)) {
                throw new IllegalArgumentException("a part's name must be an identifier, not " + Values.quote(name));
            }
        }
    }

    /** Returns a reduction with one more part. */
    public Together<V> and(String name, Fold<? super V, ?> part) {
        Map<String, Fold<? super V, ?>> parts = new LinkedHashMap<>(parts());
        if (parts.put(name, part) != null) {
            throw new IllegalArgumentException(this + " already has a part named " + name);
        }
        return new Together<>(parts);
    }

    /** Returns the parts by name, in order. */
    public Map<String, Aggregation<Object, Object, Object>> parts() {
        Map<String, Aggregation<Object, Object, Object>> parts = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            parts.put(names.get(i), members.get(i));
        }
        return parts;
    }

    @Override
    Object share(Object value, int member) {
        return value;
    }

    @Override
    Object label(int member) {
        return names.get(member);
    }

    @Override
    public Map<String, Object> finish(Object[] state) {
        Map<String, Object> result = new LinkedHashMap<>();
        for (int i = 0; i < state.length; i++) {
            result.put(names.get(i), members.get(i).finishNested(state[i]));
        }
        return result;
    }

    @Override
    List<?> arguments() {
        List<Object> arguments = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            arguments.add(new Spec.Named(names.get(i), members.get(i)));
        }
        return arguments;
    }
}
