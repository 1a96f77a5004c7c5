package dev.weft.processor.target.ptx;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.target.Aliasing;
import dev.weft.processor.target.InlinePtx;
import dev.weft.processor.target.TensorMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Writes a kernel as one self-contained module. */
final class PtxModule {
    final Aliasing aliasing;
    final ConstantPool pool;

    final List<TensorMap> tensorMaps;

    /** As {@link InlinePtx#capabilityOf} gives it. */
    final int capability;

    private final KernelIr kernel;
    private final List<Memory> tables;
    private final Names names = new Names(_ -> false);
    private final Map<String, Integer> files = new LinkedHashMap<>();
    private final Set<Routine> defined = new HashSet<>();
    private final StringBuilder text = new StringBuilder();

    PtxModule(KernelIr kernel) {
        this.kernel = kernel;
        aliasing = Aliasing.of(kernel);
        tensorMaps = TensorMap.allIn(kernel.body());
        capability = InlinePtx.capabilityOf(kernel.body());
        tables = MemoryUse.in(kernel.body(), Memory.Space.CONSTANT::equals);
        pool = new ConstantPool(Entry.bytes(tables));
    }

    String write(String entryPoint) {
        if (!kernel.abi().localArrays().isEmpty()) {
            text.append(".extern .shared .align 16 .b8 " + Entry.DYNAMIC + "[];\n\n");
        }
        tables.forEach(table -> text.append(
                table(symbol(table), Entry.bytes(List.of(table)), table.unit().bytes(), table.contents())));
        entry(entryPoint);
        StringBuilder header =
                new StringBuilder("// " + entryPoint + ", compiled by Weft. Edit the Java, not this.\n\n");
        header.append(
                        switch (capability) {
                            case InlinePtx.HOPPER -> ".version 8.0\n.target sm_90a";
                            case InlinePtx.AMPERE -> ".version 7.1\n.target sm_80";
                            default -> ".version 7.0\n.target sm_75";
                        })
                .append("\n.address_size 64\n\n");
        // The assembler takes only ASCII, and has no escapes.
        files.forEach((file, number) ->
                header.append(".file " + number + " \"" + file.replaceAll("[^ !#-\\[\\]-~]", "_") + "\"\n"));
        List<Expr.Constant> pooled = pool.contents();
        String constants = pooled.isEmpty()
                ? ""
                : table(ConstantPool.SYMBOL, (long) Double.BYTES * pooled.size(), Double.BYTES, pooled);
        return header + "\n" + constants + text;
    }

    /** The underscore keeps these apart from the parameters, and from PTX's own names. */
    private String symbol(Memory memory) {
        return "_" + names.of(memory);
    }

    /** Defines the routine, ahead of the function that is being written, if no other has called it. */
    String symbol(Routine routine) {
        String symbol = "_" + names.of(routine);
        if (defined.add(routine)) {
            String definition = new PtxFunction(this, kernel.options().fastMath()).define(routine, symbol);
            text.append(definition).append('\n');
        }
        return symbol;
    }

    int fileNumber(String file) {
        return files.computeIfAbsent(file, _ -> files.size() + 1);
    }

    private static String table(String symbol, long bytes, int width, List<Expr.Constant> contents) {
        String values = contents.stream()
                .flatMap(element ->
                        IntStream.range(0, width).mapToObj(i -> "" + (element.bits() >>> (i * Byte.SIZE) & 0xFF)))
                .gather(Gatherers.windowFixed(32))
                .map(row -> "\t" + String.join(",", row))
                .collect(Collectors.joining(",\n", " = {\n", "\n}"));
        return ".const .align 16 .b8 " + symbol + "[" + bytes + "]" + (contents.isEmpty() ? "" : values) + ";\n\n";
    }

    private void entry(String name) {
        PtxFunction function = new PtxFunction(this, kernel.options().fastMath());
        Entry entry = new Entry(kernel, function, this::symbol);
        function.code.locate(kernel.origin().position());
        entry.prologue();
        function.run(kernel.body());
        text.append(".visible .entry " + name + "(\n\t" + String.join(",\n\t", entry.parameters()) + ")\n");
        List<Integer> shape = kernel.abi().driverShape(kernel.options());
        if (!shape.isEmpty()) {
            text.append(".reqntid " + shape.get(0) + ", " + shape.get(1) + ", " + shape.get(2) + "\n");
        }
        if (capability > 0) {
            // A group of tiles may have all of a multiprocessor's registers.
            text.append(".minnctapersm 1\n");
            if (Stmts.walk(kernel.body(), Stmt.Intrinsic.class)
                    .anyMatch(each -> each.instruction() instanceof InlinePtx inline
                            && inline.text().contains(InlinePtx.PAIRED))) {
                text.append("/*WEFT_CLUSTER*/\n");
            }
        } else {
            RegisterLimit.of(kernel).ifPresent(limit -> text.append(".maxnreg " + limit + "\n"));
        }
        text.append(function.code.body(entry.declarations()));
    }
}
