package dev.weft.processor;

import dev.weft.processor.front.Sources;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.processing.Messager;
import javax.lang.model.element.Element;

/** Turns refusals into javac errors, each at the innermost place that is in the sources being compiled. */
final class Reporter {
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

    void refuse(Element kernel, Refusal refusal) {
        List<Origin> chain = Stream.iterate(refusal.origin(), Objects::nonNull, Origin::caller)
                .toList();
        // Several kernels may reach one mistake.
        if (!reported.add(System.identityHashCode(refusal.origin().position()) + refusal.getMessage())) {
            return;
        }
        String message = refusal.getMessage() + (chain.size() == 1 ? "" : "\n" + describe(chain));
        if (chain.stream().noneMatch(origin -> sources.report(origin.position(), message))) {
            error(kernel, message);
        }
    }

    /** From the culprit to the kernel, like a stack trace; the middle of a very long one is left out. */
    private static String describe(List<Origin> chain) {
        List<String> lines = IntStream.range(0, chain.size())
                .mapToObj(i -> (i == 0 ? "in " : "called from ") + chain.get(i).method() + " ("
                        + chain.get(i).position() + ")")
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
