package dev.weft.processor.version;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes the tuned twin, which takes only the usual launches: the last axis of each view is dense, and arrays that are
 * written overlap no others. Later passes may add to its guard.
 */
public final class AssumeLayout {
    public static final PassTable VERSIONING = PassTable.of(Pass.optional("assume-layout", AssumeLayout::apply));

    /** Stands for whatever differs between one array's accesses and another's, when they visit the same elements. */
    private static final Polynomial ANY =
            Polynomial.of(Variable.value("any", Type.INT).read());

    private AssumeLayout() {}

    private static KernelIr apply(KernelIr twin) {
        Set<Memory> used = MemoryUse.all(twin.body());
        List<Variable> strides = twin.arrays().stream()
                .filter(array ->
                        used.contains(array.memory()) && !array.strides().isEmpty())
                .map(array -> array.strides().getLast())
                .toList();
        KernelIr dense = twin.requiring(strides.stream()
                        .map(stride -> stride.read().is(Op.EQUAL, 1))
                        .toList())
                .withBody(Stmts.rewriteExpressions(
                        twin.body(),
                        expr -> expr instanceof Expr.Read(Variable read) && strides.contains(read)
                                ? Exprs.ofLong(1)
                                : expr));
        return dense.under(dense.contract().given(new Overlap(true, mayRunInPlace(dense))));
    }

    /** The outputs and inputs that users are likely to pass one array for: the input is read only where the output is written. */
    private static Set<Memory> mayRunInPlace(KernelIr kernel) {
        Map<Memory, Set<Polynomial>> places = new LinkedHashMap<>();
        Set<Variable> scalars = kernel.arguments().stream()
                .filter(Argument.Scalar.class::isInstance)
                .flatMap(scalar -> scalar.words().stream())
                .collect(Collectors.toSet());
        ScalarEvolution forms = new ScalarEvolution(kernel);
        forms.visit(
                kernel.body(),
                stmt -> Stmts.addresses(stmt)
                        .filter(at -> at.memory().isGlobal())
                        .forEach(at -> places.computeIfAbsent(at.memory(), _ -> new HashSet<>())
                                .add(Polynomial.of(
                                        forms.of(at.index()).toExpr(),
                                        factor -> Exprs.reads(factor).allMatch(scalars::contains)
                                                ? Polynomial.of(factor)
                                                : ANY))));
        Set<Memory> written = MemoryUse.written(kernel.body());
        Set<Memory> coinciding = new HashSet<>();
        places.forEach((output, stored) -> places.forEach((input, loaded) -> {
            if (written.contains(output)
                    && !written.contains(input)
                    && input.unit() == output.unit()
                    && input.elementBytes() == output.elementBytes()
                    && stored.containsAll(loaded)) {
                coinciding.addAll(List.of(input, output));
            }
        }));
        return coinciding;
    }
}
