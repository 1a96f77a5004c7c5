package dev.weft.internal.stale;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the user's constants by reflection, past any accessor. */
final class FieldValues {
    /** The last step of a path to the arrays that a lambda has captured. */
    private static final String CAPTURED = "*";

    private FieldValues() {}

    /** What is at a path such as {@code FILTER.taps}, which starts at a static field. Null if it is not yet assigned. */
    static List<@Nullable Object> follow(Class<?> owner, String path, KernelFacts kernel) {
        String[] steps = path.split("\\.", -1);
        List<@Nullable Object> found = new ArrayList<>();
        Object value = read(owner, steps[0], null, kernel);
        for (int i = 1; i < steps.length && value != null; i++) {
            if (steps[i].equals(CAPTURED)) {
                addArrays(value, found, kernel);
                return found;
            }
            value = read(
                    value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass(),
                    steps[i],
                    value,
                    kernel);
        }
        found.add(value);
        return found;
    }

    /** The declared type of each field on a path that leads through records to a value. */
    static List<Type> typesOn(Class<?> owner, String path, KernelFacts kernel) {
        List<Type> types = new ArrayList<>();
        Object holder = null;
        for (String step : path.split("\\.", -1)) {
            Class<?> type = holder == null ? owner : holder.getClass();
            holder = read(type, step, holder, kernel);
            try {
                types.add(type.getDeclaredField(step).getGenericType());
            } catch (NoSuchFieldException e) {
                throw new LinkageError(kernel.name() + " has just read " + path, e);
            }
        }
        return types;
    }

    private static void addArrays(@Nullable Object value, List<@Nullable Object> found, KernelFacts kernel) {
        if (value != null && value.getClass().isArray()) {
            found.add(value);
        } else if (value != null && (value instanceof Record || value.getClass().isHidden())) {
            of(value, kernel).forEach(part -> addArrays(part, found, kernel));
        }
    }

    /** A record's components, in order, or what a lambda has captured. */
    static List<@Nullable Object> of(Object value, KernelFacts kernel) {
        Class<?> type = value.getClass();
        Stream<String> names = type.isRecord()
                ? Stream.of(type.getRecordComponents()).map(component -> component.getName())
                : Stream.of(type.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .map(Field::getName);
        List<@Nullable Object> parts = new ArrayList<>();
        names.forEach(name -> parts.add(read(type, name, value, kernel)));
        return parts;
    }

    private static @Nullable Object read(Class<?> type, String name, @Nullable Object instance, KernelFacts kernel) {
        try {
            Field field = type.getDeclaredField(name);
            if (!field.trySetAccessible()) {
                // In a named module, the processor writes this class, whose initialiser opens the package to Weft.
                Class.forName(type.getNestHost().getName() + "_Opener", true, type.getClassLoader());
                field.setAccessible(true);
            }
            return field.get(instance);
        } catch (ReflectiveOperationException e) {
            throw (UnsupportedKernelException) new UnsupportedKernelException(
                            kernel.name() + " cannot be launched: Weft cannot read "
                                    + type.getName() + "." + name
                                    + ", whose values the kernel uses."
                                    + " Rebuild that class with this Weft's processor, or open its package to dev.weft.")
                    .initCause(e);
        }
    }
}
