package dev.weft.processor.opencl;

import dev.weft.processor.analysis.KernelFacts;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.model.MethodRef;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Writes a kernel as one self-contained OpenCL C program. */
public final class OpenClEmitter {
    private static final String ALIGNED = " __attribute__((aligned(16)))";

    private final KernelIr kernel;
    private final KernelFacts facts;
    private final Names names = CNames.create();
    private final StringBuilder text = new StringBuilder();

    private OpenClEmitter(KernelIr kernel, KernelFacts facts) {
        this.kernel = kernel;
        this.facts = facts;
    }

    /** Takes a kernel that has been through the {@code DevicePipeline}. */
    public static String emit(KernelIr kernel, KernelFacts facts) {
        return new OpenClEmitter(kernel, facts).program();
    }

    /** The name of the kernel's function. */
    public static String entryPoint(KernelIr kernel) {
        return entryPoint(kernel, CNames.create());
    }

    private static String entryPoint(KernelIr kernel, Names names) {
        MethodRef method = kernel.signature().method();
        return names.fresh(CNames.function(method.owner().shortName() + "_" + method.name()));
    }

    private String program() {
        String entryPoint = entryPoint(kernel, names);
        // The user's names for parameters come before any that the compiler makes up.
        CParameters parameters = new CParameters(kernel, facts, names);
        MemoryUse.in(kernel.body(), Memory.Space.CONSTANT::equals).forEach(this::table);
        Routine.calledBy(kernel.body()).forEach(this::routine);

        List<Integer> shape = kernel.signature().options().groupSize();
        if (facts.uses(KernelFacts.Feature.SUB_GROUPS) && !shape.isEmpty()) {
            shape = List.of(shape.get(0) * shape.get(1) * shape.get(2), 1, 1);
        }
        text.append(parameters.types()).append("__kernel weft_required_sub_group_size\n");
        if (!shape.isEmpty()) {
            text.append("__attribute__((reqd_work_group_size(" + shape.get(0) + ", " + shape.get(1) + ", "
                    + shape.get(2) + ")))\n");
        }
        text.append("void " + entryPoint + "(" + parameters.opening());
        declareMemory(parameters);
        text.append(CFunction.write(kernel.body(), names, facts, true)).append("}\n");
        return header(entryPoint) + Prelude.neededBy(text.toString()) + text;
    }

    private String header(String entryPoint) {
        boolean fast = facts.uses(KernelFacts.Feature.FAST_MATH);
        return "// " + entryPoint + ", compiled by Weft. Edit the Java, not this.\n\n"
                + "#pragma OPENCL FP_CONTRACT " + (fast ? "ON" : "OFF") + "\n"
                + (facts.uses(KernelFacts.Feature.FP64)
                        ? "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                        : "")
                + "\n";
    }

    private void declareMemory(CParameters parameters) {
        Set<Memory> used = MemoryUse.all(kernel.body());
        for (Memory memory : used) {
            String type = CNames.type(memory.unit());
            if (memory.space() == Memory.Space.PRIVATE) {
                text.append("    " + type + " " + sized(memory) + (memory.holdsRecords() ? ALIGNED : "") + ";\n");
            } else if (memory.space().isLocal() && memory.hasFixedLength()) {
                text.append("    __local " + type + " " + sized(memory) + ALIGNED + ";\n");
            } else if (memory.space().isLocal()) {
                text.append("    __local " + type + " *" + names.of(memory) + " = (__local " + type + " *) "
                        + parameters.storage(memory) + ";\n");
            }
        }
        kernel.arrays().stream()
                .filter(array -> used.contains(array.memory()))
                .forEach(array -> text.append(
                        "    weft_advance(" + names.of(array.memory()) + ", " + names.of(array.offset()) + ");\n"));
    }

    private String sized(Memory memory) {
        return names.of(memory) + "[" + Math.max(1, memory.fixedLength() * memory.unitsPerElement()) + "]";
    }

    private void table(Memory table) {
        names.of(table, CNames.function(table.name()));
        CExpressions expressions = new CExpressions(names);
        List<Expr.Constant> contents = table.contents().isEmpty() ? List.of(Exprs.ofInt(0)) : table.contents();
        text.append("__constant " + CNames.type(table.unit()) + " " + sized(table) + ALIGNED + " = {\n");
        contents.stream()
                .map(element -> expressions.element(element) + ",")
                .gather(Gatherers.windowFixed(8))
                .forEach(row -> text.append("    " + String.join(" ", row) + "\n"));
        text.append("};\n\n");
    }

    private void routine(Routine routine) {
        String name = names.of(routine, CNames.function(routine.name()));
        Names own = names.nested();
        String parameters = routine.asksPosition()
                ? "weft_launch launch"
                : routine.parameters().stream()
                        .map(parameter -> CNames.type(parameter.type()) + " " + own.of(parameter))
                        .collect(Collectors.joining(", "));
        text.append("static " + CNames.type(routine.result()) + " " + name + "(" + parameters + ")\n{\n")
                .append(CFunction.write(routine.body(), own, facts, !routine.isLibrary()))
                .append("}\n\n");
    }
}
