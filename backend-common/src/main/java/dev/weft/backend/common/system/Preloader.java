package dev.weft.backend.common.system;

import dev.weft.spi.Launch;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** Loads and verifies classes on a spare thread, while a driver starts. It initialises none, so it runs none of their code. */
public final class Preloader {
    private final Set<Class<?>> seen = new HashSet<>();
    private final Queue<Class<?>> pending = new ArrayDeque<>();

    private Preloader() {}

    /** Takes a back end's main classes, and goes on to all of Weft's that their fields and methods mention. */
    public static void loadRunTimeAnd(Class<?>... roots) {
        Preloader loader = new Preloader();
        List.of(roots).forEach(loader::meet);
        List.of(Launch.class.getPermittedSubclasses()).forEach(loader::meet);
        while (!loader.pending.isEmpty()) {
            try {
                loader.explore(loader.pending.remove());
            } catch (LinkageError absent) {
                // Whoever needs the class will meet the same error.
            }
        }
    }

    private void explore(Class<?> type) {
        for (Field field : type.getDeclaredFields()) {
            meet(field.getType());
        }
        for (Method method : type.getDeclaredMethods()) {
            meet(method.getReturnType());
            for (Class<?> parameter : method.getParameterTypes()) {
                meet(parameter);
            }
        }
    }

    private void meet(Class<?> type) {
        if (type.getName().startsWith("dev.weft.") && seen.add(type)) {
            pending.add(type);
        }
    }
}
