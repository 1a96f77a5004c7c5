package dev.weft.algorithms;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls the overload that fits, so that one test serves every element type. */
final class Reflection {
    private Reflection() {}

    static Object algorithm(String name, Object... arguments) {
        return invoke(Algorithms.class, null, name, arguments);
    }

    static double number(String name, Object... arguments) {
        return ((Number) algorithm(name, arguments)).doubleValue();
    }

    static Object invoke(Class<?> owner, Object target, String name, Object... arguments) {
        Method method = Stream.of(owner.getMethods())
                .filter(each -> each.getName().equals(name) && fits(each.getParameterTypes(), arguments))
                .min(Comparator.comparingInt(each -> each.getTypeParameters().length))
                .orElseThrow(() -> new AssertionError("No " + name + Arrays.toString(arguments)));
        return invoke(method, target, arguments);
    }

    static Object invoke(Method method, Object target, Object... arguments) {
        try {
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.getName(), e);
        }
    }

    private static boolean fits(Class<?>[] types, Object[] arguments) {
        return types.length == arguments.length
                && IntStream.range(0, types.length)
                        .allMatch(i -> types[i].isPrimitive()
                                ? arguments[i] instanceof Number
                                : types[i].isInstance(arguments[i]));
    }
}
