package redlib;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A class of the user's, whose objects are copied and compared by their fields if it offers no other way. */
final class UserClass {
    private static final ClassValue<UserClass> BY_CLASS = new ClassValue<>() {
        @Override
        protected UserClass computeValue(Class<?> type) {
            try {
                return isOpen(type) ? new UserClass(type) : null;
            } catch (ReflectiveOperationException cannotBeMade) {
                return null;
            }
        }
    };

    private final List<Field> fields = new ArrayList<>();
    private final boolean assignable;
    private final boolean isRecord;
    private final Constructor<?> constructor;

    private UserClass(Class<?> type) throws ReflectiveOperationException {
        for (Class<?> owner = type; !isRoot(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        }
        assignable = fields.stream().anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
        isRecord = type.getSuperclass().getName().equals("java.lang.Record");
        constructor = isRecord ? type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class[]::new))
                : blankConstructor(type);
        constructor.setAccessible(true);
    }

    /** Returns the value's class, or null if its fields are closed to us, as the JDK's are. */
    static UserClass of(Object value) {
        return value == null ? null : BY_CLASS.get(value.getClass());
    }

    private static boolean isOpen(Class<?> type) {
        for (Class<?> owner = type; !isRoot(owner); owner = owner.getSuperclass()) {
            // Java 11 and --add-opens open the JDK's classes too.
            ClassLoader loader = owner.getClassLoader();
            if (loader == null || loader == ClassLoader.getPlatformClassLoader()
                    || !owner.getModule().isOpen(owner.getPackageName(), UserClass.class.getModule())) {
                return false;
            }
        }
        return !isRoot(type) && !type.isSynthetic() && !type.isArray();
    }

    private static boolean isRoot(Class<?> type) {
        return type == Object.class || type == Number.class || type.getName().equals("java.lang.Record");
    }

    /** Returns what serialization makes objects with: a constructor that runs none of the class's code. */
    private static Constructor<?> blankConstructor(Class<?> type) throws ReflectiveOperationException {
        // The JDK exports this class for libraries to use, but --release hides it from the compiler.
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        return (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, Object.class.getConstructor());
    }

    /** Returns what each field holds. */
    Object[] read(Object value) {
        Object[] held = new Object[fields.size()];
        try {
            for (int i = 0; i < held.length; i++) {
                held[i] = fields.get(i).get(value);
            }
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
        return held;
    }

    /** Returns an object whose fields hold {@link Copies#of} the value's, or the value if none of it can change. */
    Object copy(Object value) {
        Object[] held = read(value);
        Object[] copies = new Object[held.length];
        boolean changeable = assignable;
        for (int i = 0; i < held.length; i++) {
            Object copy = Copies.of(held[i]);
            // A wrapper or a view would come back as a plain collection, which may order or compare in another way.
            copies[i] = copy != null && copy.getClass() == held[i].getClass() ? copy : held[i];
            changeable |= copies[i] != held[i];
        }
        return changeable ? make(copies) : value;
    }

    private Object make(Object[] held) {
        try {
            Object made = isRecord ? constructor.newInstance(held) : constructor.newInstance();
            for (int i = 0; !isRecord && i < held.length; i++) {
                fields.get(i).set(made, held[i]);
            }
            return made;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(
                    "cannot copy " + Values.quote(Arrays.asList(held)) + "; override Reduction.copy", failure);
        }
    }
}
