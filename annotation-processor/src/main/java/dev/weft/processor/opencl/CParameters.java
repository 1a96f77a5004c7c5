package dev.weft.processor.opencl;

import dev.weft.processor.analysis.KernelFacts;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** A kernel's parameters, in both of the forms that {@code docs/formats.md} defines: one by one, and packed. */
final class CParameters {
    private static final String IF_PACKED = "#ifdef WEFT_PACKED_ARGUMENTS\n";

    private final Names names;
    private final List<String> loose = new ArrayList<>();
    private final List<String> packed = new ArrayList<>();
    private final StringBuilder fields = new StringBuilder();
    private final StringBuilder unpacking = new StringBuilder();

    CParameters(KernelIr kernel, KernelFacts facts, Names names) {
        this.names = names;
        kernel.arguments().forEach(this::add);
        // A local argument is aligned as its type is.
        facts.localArrays().stream()
                .filter(array -> !array.hasFixedLength())
                .forEach(array -> addToBoth("__local uint4 *" + storage(array)));
        loose.add("weft_launch launch");
        packed.add("weft_packed weft_all");
        unpacking.append("    weft_launch launch = weft_all.launch;\n");
        if (!facts.faults().isEmpty()) {
            loose.add("__global long *faults");
            unpacking.append("    __global long *faults = (__global long *) weft_all.faults;\n");
        }
        if (!facts.prints().isEmpty()) {
            addToBoth("__global long *prints");
        }
    }

    private void add(Argument argument) {
        List<String> parts = new ArrayList<>();
        if (argument instanceof Argument.Array array) {
            parts.add("__global " + CNames.type(array.memory().unit()) + " *" + names.of(array.memory()));
            packed.add(parts.getFirst());
        }
        for (Variable word : argument.words()) {
            String declaration = CNames.type(word.type()) + " " + names.of(word);
            parts.add(declaration);
            fields.append("    " + declaration + " __attribute__((aligned(8)));\n");
            unpacking.append("    " + declaration + " = weft_all." + names.of(word) + ";\n");
        }
        loose.add(String.join(", ", parts));
    }

    private void addToBoth(String parameter) {
        loose.add(parameter);
        packed.add(parameter);
    }

    /** The parameter behind a local array that is sized at launch. */
    String storage(Memory array) {
        return names.of(List.of(array), array.name() + "_storage");
    }

    /** What must come before the kernel. */
    String types() {
        return IF_PACKED + "typedef struct {\n    weft_launch launch;\n    long faults;\n" + fields
                + "} weft_packed;\n#endif\n\n";
    }

    /** From after the kernel's opening parenthesis to the start of its body. */
    String opening() {
        return "\n" + IF_PACKED + opening(packed) + unpacking + "#else\n" + opening(loose) + "#endif\n";
    }

    private static String opening(List<String> parameters) {
        return "        " + String.join(",\n        ", parameters) + ")\n{\n";
    }
}
