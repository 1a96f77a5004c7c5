package dev.weft.script;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Specialized;
import dev.weft.algorithms.Algorithms;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Java with kernels, compiled while the program runs. That needs a JDK, and Weft's processor on the class path, as it is in
 * the jar that has everything.
 */
public final class Script {
    private static final String PROCESSOR = "dev.weft.processor.KernelProcessor";

    private final CompiledFiles classes;
    private final SourceText source;

    private Script(CompiledFiles classes, SourceText source) {
        this.classes = classes;
        this.source = source;
    }

    /**
     * Compiles classes, or the members of one. {@code dev.weft} and its algorithms are imported.
     *
     * @throws IllegalArgumentException with javac's errors
     */
    public static Script compile(String text) {
        try {
            return compile("Text", text, "import dev.weft.*; import dev.weft.algorithms.*; ");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Compiles a source file in UTF-8, which may be a compact one.
     *
     * @throws IllegalArgumentException with javac's errors
     */
    public static Script compile(Path file) throws IOException {
        String text = Files.readString(file);
        String name = String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
        return compile(name, text.startsWith("\uFEFF") ? text.substring(1) : text, "");
    }

    private static Script compile(String name, String text, String imports) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new UnsupportedOperationException("Compiling a kernel needs a JDK, and this Java has no javac.");
        }
        SourceText source = SourceText.of(compiler, name, text, imports);
        CompiledFiles classes = new CompiledFiles(Script.class.getClassLoader());
        StringWriter messages = new StringWriter();
        String classPath = classPath();
        Path folder = Files.createTempDirectory("weft");
        try {
            // With no source path, javac would compile the files that it finds on the class path.
            List<String> options = List.of(
                    "-proc:full", "-g", "-cp", classPath, "-sourcepath", folder.toString(), "-d", folder.toString());
            if (!compiler.getTask(messages, null, null, options, null, List.of(source))
                    .call()) {
                throw new IllegalArgumentException(messages.toString().strip());
            }
        } finally {
            classes.take(folder);
        }
        return new Script(classes, source);
    }

    /** JShell and notebooks load their jars with a loader of their own. */
    private static String classPath() {
        Stream<Class<?>> wefts;
        try {
            Class<?> processor = Class.forName(PROCESSOR, false, Script.class.getClassLoader());
            wefts = Stream.of(
                    Kernel.class, Algorithms.class, processor, Class.forName("com.palantir.javapoet.TypeSpec"));
        } catch (ClassNotFoundException e) {
            throw new UnsupportedOperationException(
                    "Compiling a kernel needs dev.weft:weft-processor on the class path, or weft's jar with the classifier all.",
                    e);
        }
        return Stream.concat(
                        wefts.map(type -> type.getProtectionDomain()
                                        .getCodeSource()
                                        .getLocation())
                                .map(location ->
                                        Path.of(URI.create(location.toString())).toString()),
                        Stream.of(System.getProperty("java.class.path")).filter(path -> !path.isEmpty()))
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** As the kernel's launcher, on the device's default queue. */
    public void launch(String kernel, Device device, Range range, @Nullable Object... arguments) {
        launch(kernel, device.defaultQueue(), range, arguments);
    }

    /**
     * As the kernel's launcher. Numbers are widened as in a call, so a {@code float} must be written {@code 2f}, or {@code 2}.
     *
     * @throws IllegalArgumentException unless just one kernel has the name, and it takes such arguments
     */
    public void launch(String kernel, CommandQueue queue, Range range, @Nullable Object... arguments) {
        List<Method> launchers = launchers()
                .filter(method ->
                        method.getParameterCount() >= 2 && method.getParameterTypes()[0] == CommandQueue.class)
                .toList();
        @Nullable
        Object[] all =
                Stream.concat(Stream.of(queue, range), Arrays.stream(arguments)).toArray();
        invoke(only("kernel", kernel, launchers), all);
    }

    /**
     * Calls a static method of any of the text's top-level classes, such as one that launches kernels with its own records. For
     * a {@code @Specialize} method this gives what a template's launch takes.
     *
     * @throws IllegalArgumentException unless just one has the name, and it takes such arguments
     */
    public @Nullable Object call(String method, @Nullable Object... arguments) {
        List<Method> factories = launchers()
                .filter(each -> each.getReturnType() == Specialized.class
                        && each.getName().equals(method))
                .toList();
        List<Method> statics = source.classes().stream()
                .flatMap(this::methodsOf)
                .filter(each -> Modifier.isStatic(each.getModifiers()))
                .toList();
        return invoke(only("static method", method, factories.isEmpty() ? statics : factories), arguments);
    }

    /**
     * Runs the first class's {@code main}, as {@code java} would.
     *
     * @throws InvocationTargetException with what that throws
     * @throws IllegalArgumentException if there is none
     */
    public void main(List<String> arguments) throws InvocationTargetException {
        Method main = source.classes().stream()
                .limit(1)
                .flatMap(this::methodsOf)
                .filter(method -> method.getName().equals("main")
                        && !Modifier.isPrivate(method.getModifiers())
                        && (method.getParameterCount() == 0
                                || Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class})))
                .reduce((one, other) -> one.getParameterCount() > 0 ? one : other)
                .orElseThrow(() -> new IllegalArgumentException(
                        "The first class of " + source.getName() + " has no main method."));
        Object[] values =
                main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments.toArray(String[]::new)};
        main.setAccessible(true);
        try {
            Object self = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = main.getDeclaringClass().getDeclaredConstructor();
                constructor.setAccessible(true);
                self = constructor.newInstance();
            }
            main.invoke(self, values);
        } catch (NoSuchMethodException | InstantiationException | IllegalAccessException e) {
            throw new IllegalArgumentException(
                    main.getDeclaringClass().getName() + " needs a static main, or a constructor without parameters.",
                    e);
        }
    }

    private Stream<Method> methodsOf(String className) {
        return Stream.of(load(className).getDeclaredMethods()).filter(method -> !method.isSynthetic());
    }

    private Stream<Method> launchers() {
        return classes.paths().stream()
                .filter(path -> path.endsWith("_KernelCode.class"))
                .map(path -> path.replace("_KernelCode.class", "Kernels").replace('/', '.'))
                .flatMap(this::methodsOf);
    }

    private Class<?> load(String name) {
        try {
            return Class.forName(name, false, classes);
        } catch (ClassNotFoundException e) {
            throw new LinkageError("javac did not write " + name, e);
        }
    }

    private static Method only(String kind, String name, List<Method> candidates) {
        List<Method> named =
                candidates.stream().filter(each -> each.getName().equals(name)).toList();
        if (named.size() != 1) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "There must be one %s called %s, but the text has %s.",
                    kind,
                    name,
                    candidates.stream().map(Method::getName).sorted().toList()));
        }
        return named.getFirst();
    }

    private static @Nullable Object invoke(Method method, @Nullable Object[] arguments) {
        method.setAccessible(true);
        try {
            return method.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            switch (Objects.requireNonNull(e.getCause())) {
                case RuntimeException unchecked -> throw unchecked;
                case Error error -> throw error;
                case Throwable checked -> throw new UndeclaredThrowableException(checked);
            }
        } catch (IllegalArgumentException | IllegalAccessException e) {
            int own = method.getParameterCount() >= 2 && method.getParameterTypes()[0] == CommandQueue.class ? 2 : 0;
            throw new IllegalArgumentException(
                    method.getName() + " takes "
                            + Stream.of(method.getParameterTypes())
                                    .skip(own)
                                    .map(Class::getSimpleName)
                                    .toList()
                            + ", but was given "
                            + Arrays.stream(arguments)
                                    .skip(own)
                                    .map(each -> each == null
                                            ? "null"
                                            : each.getClass().getSimpleName())
                                    .toList()
                            + ".",
                    e);
        }
    }
}
