package dev.weft.processor.front;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;

/**
 * IntelliJ's build and Gradle hand a processor their own wrapper of javac's environment, which javac's tree API refuses. Each
 * keeps the real one in a field, so one search serves both, and needs none of their classes.
 */
public final class Wrappers {
    private static final int DEEPEST = 4;

    private Wrappers() {}

    /** Empty under another compiler. Files must still be written through the wrapper, which keeps track of them. */
    public static Optional<ProcessingEnvironment> unwrap(ProcessingEnvironment environment) {
        // By name, since the JVM may lack the module.
        return find(environment, type -> "jdk.compiler".equals(type.getModule().getName()));
    }

    /** The environment, or one inside it, whose class passes the test. */
    public static Optional<ProcessingEnvironment> find(ProcessingEnvironment environment, Predicate<Class<?>> test) {
        return search(environment, test, DEEPEST).findFirst();
    }

    private static Stream<ProcessingEnvironment> search(Object holder, Predicate<Class<?>> test, int depth) {
        if (holder instanceof ProcessingEnvironment environment && test.test(holder.getClass())) {
            return Stream.of(environment);
        } else if (depth == 0) {
            return Stream.empty();
        }
        Object owner = Proxy.isProxyClass(holder.getClass()) ? Proxy.getInvocationHandler(holder) : holder;
        return Stream.<Class<?>>iterate(owner.getClass(), Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                .flatMap(field -> read(field, owner))
                .flatMap(value -> search(value, test, depth - 1));
    }

    private static Stream<Object> read(Field field, Object owner) {
        try {
            return Stream.ofNullable(field.get(owner));
        } catch (IllegalAccessException e) {
            throw new LinkageError(field + " was made accessible", e);
        }
    }
}
