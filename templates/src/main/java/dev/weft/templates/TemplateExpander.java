package dev.weft.templates;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.velocity.VelocityContext;
import org.apache.velocity.app.VelocityEngine;
import org.apache.velocity.runtime.RuntimeConstants;

/**
 * Expands every {@code .vm} file of a folder. A template sees {@code $types}, the {@link ElementType}s, and
 * {@code $root}, the root locale. It writes any number of files with {@code #@file("dev/weft/Name.java") … #end}. Files named {@code .vmi} are for {@code #parse}.
 */
public final class TemplateExpander {
    private TemplateExpander() {}

    /** Takes the folder of templates and the folder to write to. */
    public static void main(String[] args) throws IOException {
        expand(Path.of(args[0]), Path.of(args[1]));
    }

    static void expand(Path templates, Path target) throws IOException {
        VelocityEngine engine = new VelocityEngine();
        engine.setProperty(RuntimeConstants.FILE_RESOURCE_LOADER_PATH, List.of(templates.toString()));
        engine.setProperty(RuntimeConstants.RUNTIME_REFERENCES_STRICT, true);
        engine.evaluate(
                new VelocityContext(),
                Writer.nullWriter(),
                "file",
                "#macro(file $path)$output.write($path, \"$bodyContent\")#end");

        OutputFolder output = new OutputFolder(target);
        try (Stream<Path> files = Files.list(templates)) {
            for (Path template :
                    files.filter(file -> file.toString().endsWith(".vm")).toList()) {
                VelocityContext context = new VelocityContext();
                context.put("types", ElementType.ALL);
                context.put("root", Locale.ROOT);
                context.put("output", output);
                engine.getTemplate(template.getFileName().toString()).merge(context, Writer.nullWriter());
            }
        }
        output.deleteStaleFiles();
    }
}
