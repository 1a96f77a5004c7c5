package dev.weft.test.fuzz;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Random kernels, compiled by one run of javac into a temporary folder. */
final class Batch implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("weft-fuzz");
    private final URLClassLoader loader =
            new URLClassLoader(new URL[] {folder.toUri().toURL()}, Batch.class.getClassLoader());
    private final List<RandomKernel> compiled = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private final List<String> processorOptions;

    Batch(List<RandomKernel> kernels, List<String> processorOptions) throws IOException {
        this.processorOptions = processorOptions;
        loader.setDefaultAssertionStatus(true);
        compile(kernels);
    }

    List<RandomKernel> compiled() {
        return compiled;
    }

    /** The kernels that were refused, or whose generated code drew a warning. */
    List<Failure> failures() {
        return failures;
    }

    Class<?> launchers(RandomKernel kernel) throws ClassNotFoundException {
        return loader.loadClass(kernel.className() + (kernel.family() == Family.LIBRARY ? "" : "Kernels"));
    }

    /** The passes that changed a kernel, if it was compiled with {@code -Aweft.stats}. */
    List<String> changingPasses(RandomKernel kernel) throws IOException {
        Set<String> passes = new LinkedHashSet<>();
        try (DirectoryStream<Path> instances =
                Files.newDirectoryStream(folder.resolve("META-INF/weft/" + kernel.className()), "*.ir")) {
            for (Path instance : instances) {
                String line = Files.readString(instance);
                passes.addAll(
                        List.of(line.substring(line.indexOf(':') + 1).strip().split(" ")));
            }
        }
        return List.copyOf(passes);
    }

    /** To be called before any launch. */
    void rewriteOpenClC(UnaryOperator<String> change) throws IOException {
        for (Path file : files()) {
            if (file.toString().endsWith(".cl")) {
                Files.writeString(file, change.apply(Files.readString(file)));
            }
        }
    }

    @Override
    public void close() throws IOException {
        loader.close();
        for (Path file : files()) {
            Files.delete(file);
        }
    }

    /** One error spoils a whole run, so the rest are compiled again. */
    private void compile(List<RandomKernel> kernels) throws IOException {
        if (kernels.isEmpty()) {
            return;
        }
        List<Complaint> complaints = javac(kernels);
        if (complaints.isEmpty()) {
            compiled.addAll(kernels);
            return;
        }
        List<RandomKernel> rest = new ArrayList<>();
        for (RandomKernel kernel : kernels) {
            complaints.stream()
                    .filter(complaint -> kernels.size() == 1 || complaint.isAbout(kernel))
                    .findFirst()
                    .ifPresentOrElse(
                            complaint -> failures.add(Failure.ofMessage(kernel, Failure.JAVAC, complaint.text())),
                            () -> rest.add(kernel));
        }
        int split = rest.size() == kernels.size() ? rest.size() / 2 : 0;
        compile(rest.subList(0, split));
        compile(rest.subList(split, rest.size()));
    }

    private List<Complaint> javac(List<RandomKernel> kernels) throws IOException {
        Path sourceFolder = Files.createTempDirectory(folder, "sources");
        List<Path> sources = new ArrayList<>();
        for (RandomKernel kernel : kernels) {
            sources.add(Files.writeString(sourceFolder.resolve(kernel.className() + ".java"), kernel.source()));
        }
        List<String> options = new ArrayList<>(processorOptions);
        options.addAll(List.of(
                "-proc:full",
                "-Aweft.verify",
                "-Xlint:all",
                "-Xmaxwarns",
                "100000",
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path")));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
            boolean succeeded = javac.getTask(
                            null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(sources))
                    .call();
            List<Complaint> complaints = diagnostics.getDiagnostics().stream()
                    .filter(diagnostic ->
                            diagnostic.getKind() == Diagnostic.Kind.ERROR || isInGeneratedCode(diagnostic))
                    .map(Complaint::of)
                    .toList();
            return succeeded || !complaints.isEmpty() ? complaints : List.of(new Complaint("", "javac crashed"));
        } catch (RuntimeException crash) {
            return List.of(new Complaint("", "javac crashed: " + crash));
        }
    }

    private static boolean isInGeneratedCode(Diagnostic<? extends JavaFileObject> diagnostic) {
        return diagnostic.getSource() != null
                && diagnostic.getSource().getName().matches(".*Kernel(s|Code)\\.java");
    }

    /** Children come before their folders. */
    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private record Complaint(String file, String text) {
        static Complaint of(Diagnostic<? extends JavaFileObject> diagnostic) {
            JavaFileObject source = diagnostic.getSource();
            String file =
                    source == null ? "" : Path.of(source.toUri()).getFileName().toString();
            return new Complaint(
                    file, diagnostic.getMessage(Locale.ROOT) + "\nat " + file + ":" + diagnostic.getLineNumber());
        }

        boolean isAbout(RandomKernel kernel) {
            return file.matches(kernel.className() + "\\D.*");
        }
    }
}
