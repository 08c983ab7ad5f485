package redlib.hadoop;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;
import redlib.Aggregation;
import redlib.BuiltIn;
import redlib.Combine;
import redlib.Each;
import redlib.Fold;
import redlib.MapIntersection;
import redlib.MapUnion;
import redlib.Reduction;
import redlib.Reductions;
import redlib.SkipNone;
import redlib.Together;

/** How a task makes a reduction again. A spec alone would not do: a user's class need not be listed as a service. */
final class Recipe {
    private Recipe() {}

    /** A list of a step's name and its ingredients. */
    static List<Object> of(Fold<?, ?> fold) {
        if (fold instanceof MapUnion) {
            return List.of("MapUnion", of(((MapUnion<?, ?, ?>) fold).inner()));
        }
        if (fold instanceof MapIntersection) {
            return List.of("MapIntersection", of(((MapIntersection<?, ?, ?>) fold).inner()));
        }
        if (fold instanceof SkipNone) {
            return List.of("SkipNone", of(((SkipNone<?, ?>) fold).inner()));
        }
        if (fold instanceof Each) {
            return List.of("Each", ((Each) fold).parts().stream().map(Recipe::of).collect(Collectors.toList()));
        }
        if (fold instanceof Together) {
            Map<String, Object> parts = new LinkedHashMap<>();
            ((Together<?>) fold).parts().forEach((name, part) -> parts.put(name, of(part)));
            return List.of("Together", parts);
        }
        if (fold instanceof BuiltIn || isItsSpec(fold)) {
            return List.of("spec", fold.toString());
        }
        return fold instanceof Combine ? List.of("Combine", of(((Combine<?>) fold).function())) : ofUsers(fold);
    }

    /** Tells whether the text of a user's reduction says all there is to it. {@code Top()} may hide a field. */
    private static boolean isItsSpec(Fold<?, ?> fold) {
        try {
            Aggregation<?, ?, ?> parsed = Reductions.parse(fold.toString());
            return parsed.equals(fold) || !fold.toString().endsWith("()") && parsed.getClass() == fold.getClass();
        } catch (IllegalArgumentException notListed) {
            return false;
        }
    }

    private static List<Object> ofUsers(Fold<?, ?> fold) {
        if (fold instanceof Serializable) {
            return List.of("object", fold);
        }
        if (!fold.getClass().isSynthetic() && !hasFields(fold.getClass())) {
            return List.of("class", ReflectionUtils.newInstance(fold.getClass(), null).getClass().getName());
        }
        throw new IllegalArgumentException(fold.aggregation() + " cannot be sent to the tasks, since it is a lambda or"
            + " has fields. Make it Serializable, or list its class as a service and pass a spec.");
    }

    private static boolean hasFields(Class<?> type) {
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                return true;
            }
        }
        return type.getSuperclass() != null && hasFields(type.getSuperclass());
    }

    static Fold<Object, Object> follow(Object recipe, Configuration conf) {
        Object ingredient = ((List<?>) recipe).get(1);
        switch ((String) ((List<?>) recipe).get(0)) {
            case "MapUnion":
                return untyped(new MapUnion<>(follow(ingredient, conf)));
            case "MapIntersection":
                return untyped(new MapIntersection<>(follow(ingredient, conf)));
            case "SkipNone":
                return new SkipNone<>(follow(ingredient, conf));
            case "Each":
                List<Fold<?, ?>> items = new ArrayList<>();
                ((List<?>) ingredient).forEach(item -> items.add(follow(item, conf)));
                return untyped(new Each(items.toArray(new Fold<?, ?>[0])));
            case "Together":
                Map<String, Fold<Object, Object>> parts = new LinkedHashMap<>();
                ((Map<?, ?>) ingredient).forEach((name, part) -> parts.put((String) name, follow(part, conf)));
                return untyped(new Together<>(parts));
            case "Combine":
                return new Combine<>((Reduction<Object>) follow(ingredient, conf), true);
            case "spec":
                return Reductions.parse((String) ingredient);
            case "class":
                return untyped(ReflectionUtils.newInstance(JavaValues.classNamed((String) ingredient, conf), conf));
            default:
                return untyped(ingredient);
        }
    }

    @SuppressWarnings("unchecked")
    private static Fold<Object, Object> untyped(Object fold) {
        return (Fold<Object, Object>) fold;
    }
}
