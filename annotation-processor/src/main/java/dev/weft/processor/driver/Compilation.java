package dev.weft.processor.driver;

import com.sun.source.util.JavacTask;
import dev.weft.processor.front.Javac;
import dev.weft.processor.front.Sources;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.Signature;
import dev.weft.processor.store.Library;
import dev.weft.processor.store.Snapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.processing.Filer;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;

/** What lasts for one run of javac. */
public record Compilation(
        Filer filer,
        Javac javac,
        Sources sources,
        Library library,
        Snapshots snapshots,
        Reporter reporter,
        Options options,
        boolean isGradles) {
    public interface Work {
        void run() throws IOException;
    }

    /** {@code own} is javac's own environment, of which the one that the processor was given may be a wrapper. */
    public static Compilation start(ProcessingEnvironment environment, ProcessingEnvironment own) {
        Javac javac = new Javac(own);
        Sources sources = new Sources(javac, environment.isPreviewEnabled());
        Snapshots snapshots = new Snapshots(environment);
        JavacTask.instance(own).addTaskListener(snapshots);
        return new Compilation(
                environment.getFiler(),
                javac,
                sources,
                new Library(sources),
                snapshots,
                new Reporter(environment.getMessager(), sources),
                options(environment),
                GradleInputs.areWanted(environment));
    }

    private static Options options(ProcessingEnvironment environment) {
        try {
            return Options.of(environment.getOptions());
        } catch (IllegalArgumentException e) {
            environment.getMessager().printError(e.getMessage());
            return Options.NONE;
        }
    }

    public TypeElement type(String qualifiedName) {
        return javac.findType(qualifiedName).orElseThrow();
    }

    /** Reports an error, and returns false, for a member of a class that has no name to look it up by. */
    public boolean requireNamedClass(Element annotated) {
        boolean named = Javac.enclosingTypes(annotated)
                .allMatch(type -> javac.findType(type.getQualifiedName()).isPresent());
        if (!named) {
            reporter.error(
                    annotated,
                    "generated code cannot name the class of a compact source file; put this file's members in a class");
        }
        return named;
    }

    public void writeResource(StandardLocation where, String path, byte[] content, Element origin) throws IOException {
        try (OutputStream output = filer.createResource(where, "", path, origin).openOutputStream()) {
            output.write(content);
        }
    }

    /** Whatever goes wrong becomes an error on the subject, and false is returned. */
    public boolean attempt(Element subject, Work work) {
        try {
            work.run();
            return true;
        } catch (FilerException e) {
            reporter.error(
                    subject,
                    "a name that Weft generates for this class is taken (" + e.getMessage()
                            + "); rename one of the classes, or, if an earlier build generated it, do not pass it to javac");
        } catch (IOException e) {
            reporter.error(subject, "Weft cannot write its output for this class: " + e);
        } catch (RuntimeException | StackOverflowError e) {
            reporter.crash(subject, e);
        }
        return false;
    }

    /** Turns refusals into javac errors, each at the innermost place that is in the sources being compiled. */
    static final class Reporter {
        private final Messager messager;
        private final Sources sources;
        private final Set<String> reported = new HashSet<>();

        Reporter(Messager messager, Sources sources) {
            this.messager = messager;
            this.sources = sources;
        }

        void error(Element element, String message) {
            messager.printError(message, element);
        }

        void refuse(Element culprit, Signature kernel, Refusal refusal) {
            List<Origin> chain = Stream.iterate(refusal.origin(), Objects::nonNull, Origin::caller)
                    .toList();
            // Several kernels may reach one mistake.
            if (!reported.add(System.identityHashCode(refusal.origin().position()) + refusal.getMessage())) {
                return;
            }
            boolean isPlain = kernel.arguments().isEmpty();
            String message = refusal.getMessage()
                    + (chain.size() == 1 && kernel.factory().isEmpty() ? "" : "\n" + describe(chain))
                    + (isPlain ? "" : "\ncompiled as " + kernel.name());
            if (chain.stream().noneMatch(origin -> sources.report(origin.position(), message))) {
                error(culprit, message);
            }
        }

        /** From the culprit to the kernel, like a stack trace; the middle of a very long one is left out. */
        private static String describe(List<Origin> chain) {
            List<String> lines = IntStream.range(0, chain.size())
                    .mapToObj(i -> (i == 0 ? "in " : "called from ")
                            + chain.get(i).method() + " (" + chain.get(i).position() + ")")
                    .toList();
            int shown = 8;
            return lines.size() <= 2 * shown
                    ? String.join("\n", lines)
                    : String.join("\n", lines.subList(0, shown)) + "\n...\n"
                            + String.join("\n", lines.subList(lines.size() - shown, lines.size()));
        }

        /** A bug in Weft must not take javac down with it. */
        void crash(Element element, Throwable cause) {
            StringWriter trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            error(
                    element,
                    "Weft's compiler failed here, which is a bug in Weft; please report it with this code.\n"
                            + trace.toString().lines().limit(24).collect(Collectors.joining("\n")));
        }
    }
}
