package dev.weft.spi;

import dev.weft.Specialized;
import dev.weft.UnsupportedKernelException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins the launcher of a template to the code that its caller's build compiled. They agree on a key, which names the
 * template and all that the two builds must see alike.
 *
 * @param <T> what the factory returns
 */
public final class Specialization<T> implements Specialized<T> {
    private final String name;
    private final Supplier<T> factory;
    private final Function<String, @Nullable KernelCode> kernels;
    private final Consumer<Launch> arguments;

    /** Takes the factory's name, a call of it, its kernels by their keys, and what passes its arguments. */
    public Specialization(
            String name,
            Supplier<T> factory,
            Function<String, @Nullable KernelCode> kernels,
            Consumer<Launch> arguments) {
        this.name = name;
        this.factory = factory;
        this.kernels = kernels;
        this.arguments = arguments;
    }

    /** Takes the name of the template's parameter too, in case the value is null. */
    public static Specialization<?> of(Specialized<?> value, String parameter) {
        return (Specialization<?>) Objects.requireNonNull(value, parameter);
    }

    @Override
    public T get() {
        return factory.get();
    }

    /** Whether the template with this key was compiled for it. */
    public boolean has(String key) {
        return kernels.apply(key) != null;
    }

    /** That of a template which it {@link #has}. */
    public KernelCode code(String key) {
        return Objects.requireNonNull(kernels.apply(key), key);
    }

    /** Adds the factory's arguments. */
    public void pass(Launch launch) {
        arguments.accept(launch);
    }

    /** For a template that it lacks. */
    public UnsupportedKernelException notCompiledFor(String template) {
        return new UnsupportedKernelException(template + " was not compiled for " + name
                + ". If the template is new, or"
                + " its declaration has changed, recompile " + name + ". If it is in another package than the type"
                + " that it takes, first name its class in @Templates, on that type or on " + name + ".");
    }

    @Override
    public String toString() {
        return "Specialized[" + name + "]";
    }
}
