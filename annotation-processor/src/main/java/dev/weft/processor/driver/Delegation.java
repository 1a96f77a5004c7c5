package dev.weft.processor.driver;

import dev.weft.processor.front.Javac;
import dev.weft.processor.target.GeneratedClass;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * What the processor does under Eclipse's compiler, which shows it no method bodies. It runs itself in the JDK's javac, on
 * the same files, and passes on what that wrote and what it refused.
 */
public final class Delegation {
    private static final String UNKNOWN_COMPILER = "Weft's compiler runs inside javac or beside Eclipse's, and this is"
            + " another compiler; build this project with javac, or have the IDE hand its builds to Maven";

    private static final String NO_JAVAC =
            "Weft compiles kernels with the JDK's javac, and the Java that runs this build"
                    + " has none; run the IDE or the compiler on a full JDK, in the place of ";

    private final ProcessingEnvironment environment;
    private final Supplier<List<Processor>> processors;

    /** The first class of each file that is being compiled. */
    private final Map<Path, TypeElement> roots = new LinkedHashMap<>();

    private final Set<String> passedOn = new HashSet<>();
    private List<CapturedOutput.Written> written = List.of();
    private List<Diagnostic<? extends JavaFileObject>> errors = List.of();
    private @Nullable Element firstAnnotated;
    private boolean hasGivenUp;

    public Delegation(ProcessingEnvironment environment, Supplier<List<Processor>> processors) {
        this.environment = environment;
        this.processors = processors;
    }

    public void run(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (firstAnnotated == null) {
            firstAnnotated = annotations.stream()
                    .flatMap(annotation -> round.getElementsAnnotatedWith(annotation).stream())
                    .findFirst()
                    .orElse(null);
        }
        Element culprit = firstAnnotated;
        if (culprit != null && !hasGivenUp) {
            obstacleTo(round).ifPresent(message -> {
                environment.getMessager().printError(message, culprit);
                hasGivenUp = true;
            });
        }
        if (culprit != null && round.processingOver()) {
            errors.forEach(error -> report(error, culprit));
            // An IDE goes on to compile more files with this processor, and by then these elements are dead.
            errors = List.of();
            written = List.of();
            roots.clear();
            firstAnnotated = null;
        }
    }

    /** Does the round's work, or says why it cannot. */
    private Optional<String> obstacleTo(RoundEnvironment round) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            return Optional.of(NO_JAVAC + System.getProperty("java.home"));
        }
        try {
            Optional<Ecj> ecj = Ecj.behind(environment);
            if (ecj.isEmpty()) {
                return Optional.of(UNKNOWN_COMPILER);
            }
            // A later round may bring a type that another processor has generated, and that a kernel lacked.
            if (addRoots(ecj.get(), round)) {
                compile(javac, ecj.get());
            }
            for (CapturedOutput.Written file : written) {
                // Before the last round, stored device code may have a gap where such a type belongs.
                if (file.getKind() == JavaFileObject.Kind.SOURCE || round.processingOver()) {
                    passOn(file);
                }
            }
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.of("Weft cannot find the project's files under this version of Eclipse's compiler (" + e
                    + "); build with javac, or have the IDE hand its builds to Maven");
        } catch (IOException e) {
            return Optional.of("Weft cannot write its output: " + e);
        }
    }

    private boolean addRoots(Ecj ecj, RoundEnvironment round) throws ReflectiveOperationException {
        int before = roots.size();
        for (TypeElement type : ElementFilter.typesIn(round.getRootElements())) {
            if (!Javac.hasAnnotation(type, GeneratedClass.MARK)) {
                roots.putIfAbsent(ecj.sourceOf(type).normalize(), type);
            }
        }
        return roots.size() > before;
    }

    private void compile(JavaCompiler javac, Ecj ecj) throws IOException, ReflectiveOperationException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StandardJavaFileManager files = javac.getStandardFileManager(diagnostics, Locale.ROOT, ecj.encoding());
        try (CapturedOutput output = new CapturedOutput(files)) {
            files.setLocation(StandardLocation.CLASS_PATH, ecj.classPath());
            files.setLocation(StandardLocation.SOURCE_PATH, ecj.sourcePath());
            JavaCompiler.CompilationTask task = javac.getTask(
                    Writer.nullWriter(),
                    output,
                    diagnostics,
                    options(),
                    null,
                    files.getJavaFileObjectsFromPaths(roots.keySet()));
            task.setProcessors(processors.get());
            task.call();
            errors = diagnostics.getDiagnostics().stream()
                    .filter(Delegation::isNews)
                    .toList();
            written = output.written();
        }
    }

    private List<String> options() {
        List<String> options = new ArrayList<>(List.of("-proc:only", "-implicit:none"));
        environment.getOptions().forEach((name, value) -> {
            if (name.startsWith("weft.")) {
                options.add("-A" + name + (value == null ? "" : "=" + value));
            }
        });
        if (environment.isPreviewEnabled()) {
            options.addAll(List.of(
                    "--enable-preview", "--source", "" + Runtime.version().feature()));
        }
        return options;
    }

    /** A name that javac lacks is Eclipse's to judge, since its other processors may supply it. */
    private static boolean isNews(Diagnostic<?> diagnostic) {
        return diagnostic.getKind() == Diagnostic.Kind.ERROR
                && !diagnostic.getCode().matches("compiler\\.err\\.(cant\\.resolve|doesnt\\.exist).*");
    }

    /** Leaves out what belongs to a helper that javac only read from the source path. */
    private void passOn(CapturedOutput.Written file) throws IOException {
        TypeElement origin = roots.get(file.origin.normalize());
        if (origin != null && passedOn.add(file.name)) {
            try (OutputStream output = (file.getKind() == JavaFileObject.Kind.SOURCE
                            ? environment.getFiler().createSourceFile(file.name, origin)
                            : environment.getFiler().createResource(file.location, "", file.name, origin))
                    .openOutputStream()) {
                file.content.writeTo(output);
            }
        }
    }

    /** Only an element can be marked, so the message has the line. */
    private void report(Diagnostic<? extends JavaFileObject> error, Element otherwise) {
        String message = error.getMessage(Locale.ROOT);
        Element subject = otherwise;
        if (error.getSource() != null && !(error.getSource() instanceof CapturedOutput.Written)) {
            Path file = Path.of(error.getSource().toUri()).normalize();
            message = file.getFileName() + ":" + error.getLineNumber() + ": " + message;
            subject = roots.containsKey(file) ? roots.get(file) : otherwise;
        }
        environment.getMessager().printError(message, subject);
    }
}
