package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Kernel;
import dev.weft.processor.KernelProcessor;
import dev.weft.processor.OptionsProcessor;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.NullMarked;

/** One run of javac in a folder, as strict as a user's can be. Output of earlier runs there is on the class path. */
final class Build {
    private final Path root;
    private final List<Path> sources = new ArrayList<>();
    private final List<String> classes = new ArrayList<>();
    private final List<Path> libraries = new ArrayList<>(List.of(home(Kernel.class), home(NullMarked.class)));
    private final List<Processor> processors = new ArrayList<>(List.of(new OptionsProcessor(), new KernelProcessor()));
    private final List<String> options = new ArrayList<>(List.of("-Xlint:all", "-Werror", "-encoding", "UTF-8"));

    /** What javac said, and where. */
    record Message(String file, long line, String text) {}

    Build(Path root) {
        this.root = root;
    }

    Path output() {
        return root.resolve("classes");
    }

    Build source(String path, String text) {
        Path file = root.resolve("src").resolve(path);
        try {
            Files.createDirectories(file.getParent());
            sources.add(Files.writeString(file, text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** The members of a class {@code K}, starting on line 1. */
    Build members(String text) {
        return source("K.java", "import dev.weft.*; import java.util.function.*; final class K { " + text + "}");
    }

    /** A class that an earlier run compiled, which the processors are shown again. */
    Build reprocessing(String type) {
        classes.add(type);
        return this;
    }

    Build library(Path jarOrFolder) {
        libraries.add(jarOrFolder);
        return this;
    }

    Build processor(Processor other) {
        processors.add(other);
        return this;
    }

    /** Weft's processors get this in the place of javac's environment. */
    Build wrapping(UnaryOperator<ProcessingEnvironment> wrapper) {
        processors.replaceAll(real -> (Processor) Proxy.newProxyInstance(
                Build.class.getClassLoader(),
                new Class<?>[] {Processor.class},
                (_, method, arguments) -> method.getName().equals("init")
                        ? method.invoke(real, wrapper.apply((ProcessingEnvironment) arguments[0]))
                        : method.invoke(real, arguments)));
        return this;
    }

    Build option(String option) {
        options.add(option);
        return this;
    }

    Build withoutProcessors() {
        processors.clear();
        options.add("-proc:none");
        return this;
    }

    List<Message> compile() {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        boolean modular = sources.stream().anyMatch(source -> source.endsWith("module-info.java"));
        Stream<Path> path = Stream.concat(libraries.stream(), modular ? Stream.empty() : Stream.of(output()));
        if (Files.exists(output())) {
            // javac warns of any processor that replaces its own earlier output.
            options.add("-Xlint:-processing");
        }
        if (!options.contains("-proc:none")) {
            options.add("-Aweft.verify");
        }
        options.addAll(List.of("-d", output().toString(), modular ? "--module-path" : "--class-path"));
        options.add(path.map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            Files.createDirectories(output());
            JavaCompiler.CompilationTask task = compiler.getTask(
                    null, files, diagnostics, options, classes, files.getJavaFileObjectsFromPaths(sources));
            task.setProcessors(processors);
            assertEquals(task.call(), diagnostics.getDiagnostics().isEmpty(), diagnostics.getDiagnostics()::toString);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return diagnostics.getDiagnostics().stream().map(Build::message).toList();
    }

    private static Message message(Diagnostic<? extends JavaFileObject> diagnostic) {
        JavaFileObject source = diagnostic.getSource();
        return new Message(
                source == null ? "" : Path.of(source.toUri()).getFileName().toString(),
                diagnostic.getLineNumber(),
                diagnostic.getMessage(Locale.ROOT));
    }

    Build succeeds() {
        assertEquals(List.of(), compile());
        return this;
    }

    /** Asserts one error and nothing else, on the line marked {@code // <-}, with these phrases in this order. */
    void isRefused(String... phrases) {
        List<Message> messages = compile();
        assertEquals(1, messages.size(), messages::toString);
        Message error = messages.getFirst();
        assertEquals(marked(), error.file() + ":" + error.line(), error::text);
        int from = 0;
        for (String phrase : phrases) {
            from = error.text().indexOf(phrase, from);
            assertTrue(from >= 0, () -> "no \"" + phrase + "\" at its place in: " + error.text());
        }
    }

    private String marked() {
        for (Path source : sources) {
            List<String> lines = read(source).lines().toList();
            for (int i = 0; i < lines.size(); i++) {
                if (lines.get(i).endsWith("// <-")) {
                    return source.getFileName() + ":" + (i + 1);
                }
            }
        }
        throw new IllegalArgumentException("no line is marked");
    }

    /** The OpenCL C of a kernel, from its declaration on. */
    String openCl(String type, String kernel) {
        String text = read(output().resolve("META-INF/weft/" + type + "/" + kernel + "_0.cl"));
        return text.substring(text.indexOf("__kernel"));
    }

    /** Calls a public static method with no parameters, in a class loader of its own. */
    Object call(String type, String method) throws Exception {
        List<URL> urls = new ArrayList<>(List.of(output().toUri().toURL()));
        for (Path library : libraries) {
            urls.add(library.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), Build.class.getClassLoader())) {
            var target = loader.loadClass(type).getMethod(method);
            target.setAccessible(true);
            return target.invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path home(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
