package dev.weft.cli;

import dev.weft.SubGroup;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.levelzero.aot.Binaries;
import dev.weft.internal.kernel.CompilerNotes;
import dev.weft.internal.kernel.StoredKernel;
import dev.weft.spi.KernelDescription.Feature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code report} command: what each kernel in a folder of classes needs, and where its code is. */
final class KernelsReport {
    private static final String SPIR_V = "spir-v";

    private final Path generatedSources;
    private final @Nullable Ptxas ptxas;
    private final List<String> lines = new ArrayList<>();

    private KernelsReport(Path generatedSources, @Nullable Ptxas ptxas) {
        this.ptxas = ptxas;
        this.generatedSources = generatedSources;
    }

    static List<String> lines(Path classes, Path generatedSources, @Nullable Ptxas ptxas) throws IOException {
        KernelsReport report = new KernelsReport(generatedSources, ptxas);
        for (StoredKernel kernel : StoredKernel.allIn(classes)) {
            if (kernel.hasRoutes()) {
                report.title(kernel);
                continue;
            } else if (kernel.route() != null) {
                report.lines.add("  -- route " + kernel.route());
                report.needs(kernel);
                report.java(kernel);
            } else {
                if (!kernel.isShortcut()) {
                    report.title(kernel);
                    report.needs(kernel);
                    report.java(kernel);
                }
                report.lines.add("  -- "
                        + CompilerNotes.nameOfVersion(
                                kernel.isShortcut(), kernel.javaClass().endsWith("$Tuned")));
            }
            kernel.notes().rows(kernel.facts(), report::row);
            report.files(kernel);
        }
        return report.lines.isEmpty() ? List.of("There are no kernels in " + classes) : report.lines;
    }

    private void title(StoredKernel kernel) {
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(kernel.facts().name() + " (" + kernel.facts().declaredAt() + ")");
    }

    private void needs(StoredKernel kernel) {
        KernelFacts facts = kernel.facts();
        row("FP64", use(facts, Feature.FP64));
        row("64-bit atomics", use(facts, Feature.INT64_ATOMICS));
        row("Sub-groups", use(facts, Feature.SUB_GROUPS) + subGroupSize(facts.subGroupSize()));
        row("Group size", Objects.toString(facts.groupShape(), "chosen at launch"));
        if (facts.localArrays().isEmpty()) {
            row("Local memory", "none");
        }
        for (int i = 0; i < facts.localArrays().size(); i++) {
            KernelFacts.LocalArray array = facts.localArrays().get(i);
            String size = array.sizedAtLaunch()
                    ? "sized at launch"
                    : array.bytes(kernel.localLengths().get(i)) + " bytes";
            row("Local memory", size + ": " + array.name() + ", from " + array.declaredAt());
        }
    }

    private static String use(KernelFacts kernel, Feature feature) {
        return kernel.uses(feature) ? "needed, from " + kernel.features().get(feature) : "not needed";
    }

    private static String subGroupSize(int size) {
        return switch (size) {
            case SubGroup.NEGOTIATED -> "";
            case SubGroup.DRIVER_CHOICE -> "; the driver chooses the size";
            default -> "; the size must be " + size;
        };
    }

    private void java(StoredKernel kernel) {
        if (kernel.hasJava()) {
            String outer = kernel.javaClass().replaceFirst("(_KernelCode)\\$.*", "$1");
            row("java", generatedSources.resolve(outer.replace('.', '/') + ".java"));
        }
    }

    private void files(StoredKernel kernel) throws IOException {
        for (Map.Entry<String, StoredKernel.CodeFile> file : kernel.files().entrySet()) {
            row(file.getKey(), file.getValue().path());
            if (file.getKey().equals(SPIR_V)) {
                new Binaries(file.getValue().path()).files().forEach(binary -> row("ahead of time", binary));
            } else if (file.getKey().equals("ptx") && ptxas != null) {
                row(
                        "Registers",
                        ptxas.forRoute(kernel.route()).usage(file.getValue().path()));
            }
        }
    }

    private void row(String heading, Object text) {
        lines.add("  %-15s %s".formatted(heading, text));
    }
}
