package dev.weft.processor.pass;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Printer;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Verifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs the passes of one kernel. No pass is run twice on the same IR, so targets share the work for as long as their kernels stay equal. */
public final class PassManager {
    private final Options options;
    private final StringBuilder dump = new StringBuilder();
    private final Set<String> changing = new LinkedHashSet<>();
    private final IdentityHashMap<KernelIr, IdentityHashMap<Pass, KernelIr>> results = new IdentityHashMap<>();

    private final List<Change> changes = new ArrayList<>();
    private final IdentityHashMap<KernelIr, Boolean> isReallyNew = new IdentityHashMap<>();

    private record Change(String stage, String pass, KernelIr input, KernelIr output) {}

    /**
     * What the processor's options ask for.
     *
     * @param verifies whether the IR is verified after every pass
     * @param disabled the names of optional passes to leave out
     * @param dumped the names of the passes after which the IR is printed
     * @param listsChanges whether the dump ends with the names of the passes that changed anything
     */
    public record Options(boolean verifies, Set<String> disabled, Set<String> dumped, boolean listsChanges) {
        public Options(boolean verifies, Set<String> disabled, Set<String> dumped) {
            this(verifies, disabled, dumped, false);
        }
    }

    public PassManager(Options options) {
        this.options = options;
    }

    /** {@code stage} says where the table is run, in dumps and failures. */
    @SuppressWarnings("ReferenceEquality") // A pass that changes nothing gives its input.
    public KernelIr run(String stage, PassTable table, KernelIr start) {
        KernelIr kernel = start;
        for (Pass pass : table.passes()) {
            if (!pass.isOptional() || !options.disabled.contains(pass.name())) {
                KernelIr input = kernel;
                kernel = results.computeIfAbsent(input, _ -> new IdentityHashMap<>())
                        .computeIfAbsent(pass, _ -> run(stage, pass, input));
                if (kernel != input) {
                    changes.add(new Change(stage, pass.name(), input, kernel));
                }
            }
        }
        return kernel;
    }

    private KernelIr run(String stage, Pass pass, KernelIr input) {
        try {
            KernelIr output = pass.transform().apply(input);
            if (options.dumped.contains(pass.name())) {
                dump.append("=== " + stage + ": after " + pass.name() + "\n" + Printer.print(output) + "\n");
            }
            if (output.equals(input)) {
                return input;
            }
            if (options.listsChanges && !changing.contains(pass.name()) && differ(input, output)) {
                changing.add(pass.name());
            }
            return options.verifies ? Verifier.verified(output) : output;
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException e) {
            throw new IllegalStateException(
                    "the pass " + pass.name() + " (" + stage + ") failed: " + e.getMessage(), e);
        }
    }

    /** Those of the passes that changed the kernel in one of the stages, in the order in which they first did. */
    public List<String> changing(Set<String> stages, Set<String> passes) {
        Set<String> found = new LinkedHashSet<>();
        for (Change change : changes) {
            if (stages.contains(change.stage)
                    && passes.contains(change.pass)
                    && !found.contains(change.pass)
                    && isReallyNew.computeIfAbsent(change.output, output -> differ(change.input, output))) {
                found.add(change.pass);
            }
        }
        return List.copyOf(found);
    }

    /** A pass may make variables and labels anew, and change nothing. */
    private static boolean differ(KernelIr one, KernelIr other) {
        return !Printer.readAlike(one, other);
    }

    /** What has been printed so far. */
    public String dump() {
        return dump + (options.listsChanges ? "=== changed by: " + String.join(" ", changing) + "\n" : "");
    }
}
