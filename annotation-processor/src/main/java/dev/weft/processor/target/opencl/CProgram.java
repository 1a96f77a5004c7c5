package dev.weft.processor.target.opencl;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.Aliasing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Writes a kernel as one self-contained OpenCL C program, with its parameters both one by one and packed. */
final class CProgram {
    private static final String ALIGNED = " __attribute__((aligned(16)))";
    private static final String IF_PACKED = "#ifdef WEFT_PACKED_ARGUMENTS\n";

    private final KernelIr kernel;
    private final Prelude prelude;
    private final Aliasing aliasing;
    private final Names names = CNames.create();
    private final StringBuilder text = new StringBuilder();

    CProgram(KernelIr kernel, Prelude prelude) {
        this.kernel = kernel;
        this.prelude = prelude;
        aliasing = Aliasing.of(kernel);
    }

    String write(String entryPoint, KernelSummary summary) {
        // The prelude knows the fault buffer by name, and the user's names come before any that the compiler makes up.
        names.of(KernelAbi.FAULTS);
        names.fresh(entryPoint);
        String loose = parameters(kernel.abi().slots(kernel, false));
        MemoryUse.in(kernel.body(), Memory.Space.CONSTANT::equals).forEach(this::table);
        Routine.calledBy(kernel.body()).forEach(this::routine);
        List<KernelAbi.Slot> packed = kernel.abi().slots(kernel, true);
        String unpacking = packedStruct(packed.stream()
                .flatMap(slot -> slot instanceof KernelAbi.Struct all ? all.members().stream() : Stream.empty())
                .toList());
        text.append("__kernel " + prelude.use("required_sub_group_size") + "\n");
        List<Integer> shape = kernel.abi().driverShape(kernel.options());
        if (!shape.isEmpty()) {
            text.append("__attribute__((reqd_work_group_size(" + shape.get(0) + ", " + shape.get(1) + ", "
                    + shape.get(2) + ")))\n");
        }
        text.append("void " + entryPoint + "(\n" + IF_PACKED + parameters(packed) + unpacking + "#else\n" + loose
                + "#endif\n");
        declareMemory();
        text.append(CFunction.write(kernel.body(), names, prelude, true)).append("}\n");
        return header(entryPoint, summary) + prelude.text() + text;
    }

    private static String header(String entryPoint, KernelSummary summary) {
        StringBuilder header =
                new StringBuilder("// " + entryPoint + ", compiled by Weft. Edit the Java, not this.\n\n");
        header.append(
                "#pragma OPENCL FP_CONTRACT " + (summary.uses(KernelSummary.Feature.FAST_MATH) ? "ON" : "OFF") + "\n");
        if (summary.uses(KernelSummary.Feature.FP64)) {
            header.append("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n");
        }
        if (summary.uses(KernelSummary.Feature.INT64_ATOMICS)) {
            Stream.of("base", "extended")
                    .forEach(kind ->
                            header.append("#pragma OPENCL EXTENSION cl_khr_int64_" + kind + "_atomics : enable\n"));
        }
        header.append("\ntypedef struct {\n");
        KernelAbi.LAUNCH.forEach(field -> header.append(
                "    long " + field.name() + (field.answers().is(Builtin.Trait.PER_AXIS) ? "[3]" : "") + ";\n"));
        return header + "} weft_launch;\n\n";
    }

    /** Up to the start of the body. An array's numbers share its line. */
    private String parameters(List<KernelAbi.Slot> slots) {
        StringBuilder list = new StringBuilder();
        for (KernelAbi.Slot slot : slots) {
            boolean continues = slot instanceof KernelAbi.Word word
                    && kernel.arrays().stream().anyMatch(array -> array.words().contains(word.variable()));
            list.append(list.isEmpty() ? "        " : continues ? ", " : ",\n        ")
                    .append(declaration(slot));
        }
        return list + ")\n{\n";
    }

    private String declaration(KernelAbi.Slot slot) {
        return switch (slot) {
            case KernelAbi.Buffer(String _, Memory memory) -> pointer(memory, names);
            // A local argument is aligned as its type is.
            case KernelAbi.Local(String _, Memory memory) -> "__local uint4 *" + storage(memory);
            case KernelAbi.Word(String _, Variable word) -> CNames.type(word.type()) + " " + names.of(word);
            case KernelAbi.Struct(List<KernelAbi.Slot> members) ->
                members.isEmpty() ? "weft_launch launch" : "weft_packed weft_all";
        };
    }

    /** Declares it, and returns the lines that take it apart. */
    private String packedStruct(List<KernelAbi.Slot> members) {
        StringBuilder unpacking = new StringBuilder("    weft_launch launch = weft_all.launch;\n");
        text.append(IF_PACKED + "typedef struct {\n    weft_launch launch;\n");
        for (KernelAbi.Slot member : members) {
            if (member instanceof KernelAbi.Word(String _, Variable word)) {
                text.append("    " + declaration(member) + " __attribute__((aligned(8)));\n");
                unpacking.append("    " + declaration(member) + " = weft_all." + names.of(word) + ";\n");
            } else if (member instanceof KernelAbi.Buffer(String _, Memory buffer)) {
                text.append("    long " + names.of(buffer) + ";\n");
                unpacking.append(
                        "    " + declaration(member) + " = (__global long *) weft_all." + names.of(buffer) + ";\n");
            }
        }
        text.append("} weft_packed;\n#endif\n\n");
        return unpacking.toString();
    }

    private String pointer(Memory buffer, Names scope) {
        return "__global " + (aliasing.constant().contains(buffer) ? "const " : "") + CNames.type(buffer.unit()) + " *"
                + (aliasing.restricted().contains(buffer) ? "restrict " : "") + scope.of(buffer);
    }

    /** The parameter behind a local array that is sized at launch. */
    private String storage(Memory array) {
        return names.of(List.of(array), array.name() + "_storage");
    }

    private void declareMemory() {
        Set<Memory> used = MemoryUse.all(kernel.body());
        for (Memory memory : used) {
            String type = CNames.type(memory.unit());
            if (memory.space() == Memory.Space.PRIVATE) {
                text.append("    " + type + " " + sized(memory) + (memory.holdsRecords() ? ALIGNED : "") + ";\n");
            } else if (memory.space().isLocal() && memory.hasFixedLength()) {
                text.append("    __local " + type + " " + sized(memory) + ALIGNED + ";\n");
            } else if (memory.space().isLocal()) {
                text.append("    __local " + type + " *" + names.of(memory) + " = (__local " + type + " *) "
                        + storage(memory) + ";\n");
            }
        }
        kernel.arrays().stream()
                .filter(array -> used.contains(array.memory()))
                .forEach(array -> text.append("    "
                        + prelude.use(aliasing.constant().contains(array.memory()) ? "advance_openly" : "advance") + "("
                        + names.of(array.memory()) + ", " + names.of(array.offset()) + ");\n"));
    }

    private String sized(Memory memory) {
        return names.of(memory) + "[" + memory.declaredUnits() + "]";
    }

    private void table(Memory table) {
        names.of(table, CNames.function(table.name()));
        CExpressions expressions = new CExpressions(names, prelude);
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
        List<String> parameters = new ArrayList<>(routine.readsLaunch() ? List.of("weft_launch launch") : List.of());
        routine.buffers().forEach(buffer -> parameters.add(pointer(buffer, own)));
        routine.parameters()
                .forEach(parameter -> parameters.add(CNames.type(parameter.type()) + " " + own.of(parameter)));
        text.append((routine.isCold() ? "static __attribute__((noinline)) " : "static ") + CNames.type(routine.result())
                        + " " + name + "(" + String.join(", ", parameters) + ")\n{\n")
                .append(CFunction.write(routine.body(), own, prelude, !routine.isLibrary()))
                .append("}\n\n");
    }
}
