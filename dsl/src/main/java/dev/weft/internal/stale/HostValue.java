package dev.weft.internal.stale;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A static field, or a part of one, that only the JVM can compute. Each launch passes what the first one found. */
public final class HostValue {
    private final ClassPath classPath;
    private final String className;
    private final String path;
    private final boolean isWatched;
    private volatile @Nullable Found found;

    /** {@code copy} is what launches pass: a box, an enum's constant, or an array. {@code types} are those of the fields on its path. */
    public record Found(Object original, Object copy, List<Type> types) {}

    HostValue(ClassPath classPath, String className, String path, boolean isWatched) {
        this.classPath = classPath;
        this.className = className;
        this.path = path;
        this.isWatched = isWatched;
    }

    public String name() {
        return className + "." + path;
    }

    public Found get(KernelFacts kernel) {
        Found known = found;
        if (known != null) {
            return known;
        }
        Class<?> owner =
                classPath.load(className).orElseThrow(() -> refusal(kernel, "is not on the class path. Add it."));
        Object value = FieldValues.follow(owner, path, kernel).getFirst();
        if (value == null) {
            throw refusal(kernel, "is null. Give it its value before the launch.");
        }
        known = new Found(value, Table.copy(value), FieldValues.typesOn(owner, path, kernel));
        if (!isBeingInitialised()) {
            found = known;
        }
        return known;
    }

    public void requireUnchanged(KernelFacts kernel) {
        Found known = found;
        if (isWatched && known != null && !Table.same(known.original, known.copy)) {
            throw refusal(
                    kernel,
                    "has changed since the kernel's first launch. Pass values that change as an array parameter.");
        }
    }

    /** A static block that launches the kernel may go on to fill the table. */
    private boolean isBeingInitialised() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals(ConstantDescs.CLASS_INIT_NAME)
                        && frame.getClassName().equals(className)));
    }

    public UnsupportedKernelException refusal(KernelFacts kernel, String problem) {
        return new UnsupportedKernelException(kernel.name() + " cannot be launched: " + name() + " " + problem);
    }
}
