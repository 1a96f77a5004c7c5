package dev.weft.processor.opt;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Passing;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Fits a kernel's arguments into the room that every driver has. Those that it does not use are left out. If the rest are
 * too many, the shapes of arrays move into memory: they seldom change, so the run time seldom has to write them.
 */
public final class PlaceArguments {
    private PlaceArguments() {}

    public static Passing of(KernelIr kernel, List<Memory> localArrays) {
        Set<Argument> unused = unused(kernel, localArrays);
        int bytes = kernel.arguments().stream()
                .filter(argument -> !unused.contains(argument))
                .mapToInt(Argument::bytes)
                .sum();
        if (bytes <= Limits.ARGUMENT_BYTES) {
            return new Passing(unused, List.of(), null);
        }
        Argument.Array spill = Argument.Array.of("shapes", Primitive.LONG, Long.BYTES, 0);
        bytes += spill.bytes();
        List<Variable> spilled = new ArrayList<>();
        for (Argument.Array array : kernel.arrays().reversed()) {
            if (bytes > Limits.ARGUMENT_BYTES && !unused.contains(array)) {
                List<Variable> shape = array.words().stream()
                        .filter(word -> !word.equals(array.offset()))
                        .toList();
                spilled.addAll(shape);
                bytes -= shape.size() * Long.BYTES;
            }
        }
        if (bytes > Limits.ARGUMENT_BYTES) {
            throw new Refusal(
                    kernel.origin(),
                    "a kernel may use " + Limits.ARGUMENT_BYTES
                            + " bytes of arguments, counting 16 for an array, a view"
                            + " or a table that the JVM computes; move numbers into a StructArray, or join arrays into a view with one more axis");
        }
        return new Passing(unused, spilled, spill);
    }

    private static Set<Argument> unused(KernelIr kernel, List<Memory> localArrays) {
        Set<Memory> memories = MemoryUse.all(kernel.body());
        Set<Variable> read =
                Stmts.walk(kernel.body()).flatMap(Stmts::reads).collect(Collectors.toCollection(HashSet::new));
        localArrays.forEach(array -> array.length().rewrite(expr -> {
            if (expr instanceof Expr.Read(Variable variable)) {
                read.add(variable);
            }
            return expr;
        }));
        return kernel.arguments().stream()
                .filter(argument -> argument.words().stream().noneMatch(read::contains)
                        && !(argument instanceof Argument.Array array && memories.contains(array.memory())))
                .collect(Collectors.toSet());
    }
}
