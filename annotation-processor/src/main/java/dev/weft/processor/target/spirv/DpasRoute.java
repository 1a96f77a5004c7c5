package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Fragment;
import dev.weft.processor.tile.Route;
import dev.weft.processor.tile.SlicedExpansion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Intel's matrix units, in sub-groups of one size. The items are laid out as for plain loops: a lane has a column of the
 * sums, as the instruction wants, and any rows will do for its rows. Both factors take their depth in the same order.
 */
public record DpasRoute(int lanes) implements Route {
    private static final int MOST_ROWS = 8;

    @Override
    public String name() {
        return "DPAS";
    }

    @Override
    public String stem() {
        return "Dpas" + lanes;
    }

    @Override
    public boolean isFor(String target) {
        return target.equals(SpirvTarget.TARGET.id());
    }

    @Override
    public Optional<String> objection(KernelIr kernel) {
        return Route.needsNarrowProducts(kernel);
    }

    @Override
    public KernelIr expand(KernelIr kernel) {
        return new OnMatrixUnits(kernel).inSubGroupsOf(lanes);
    }

    private final class OnMatrixUnits extends SlicedExpansion {
        OnMatrixUnits(KernelIr kernel) {
            super(kernel);
        }

        @Override
        protected int slotsInAWord(Type.Tile factor) {
            return Integer.BYTES / factor.primitive().bytes();
        }

        @Override
        protected void multiplySlice(
                Fragment sum, Type.Tile factor, BinaryOperator<Expr> left, BinaryOperator<Expr> right) {
            int rowSlots = layout.rows().slots(sum.type().rows());
            Dpas instruction = new Dpas(factor.content(), lanes, Math.min(MOST_ROWS, Integer.lowestOneBit(rowSlots)));
            repeat(
                    SIDE / Dpas.WORDS,
                    step -> repeat(rowSlots / instruction.rows(), block -> {
                        Expr depth = step.times(Dpas.WORDS);
                        List<Expr> rows = IntStream.range(0, instruction.rows())
                                .mapToObj(row -> block.times(instruction.rows()).plus(row))
                                .toList();
                        List<Expr> a = rows.stream()
                                .map(row -> code.let("a", ownPart(k -> left.apply(row, depth.plus(k)))))
                                .toList();
                        eachColumn(sum.type(), column -> {
                            List<Expr> operands = new ArrayList<>(a);
                            IntStream.range(0, Dpas.WORDS)
                                    .forEach(k -> operands.add(right.apply(depth.plus(k), column)));
                            rows.forEach(row -> operands.add(sum.get(row, column)));
                            List<Variable> results = rows.stream()
                                    .map(_ -> Variable.value("sum", sum.type().element()))
                                    .toList();
                            code.emit(new Stmt.Intrinsic(code.origin(), instruction, results, operands));
                            for (int i = 0; i < rows.size(); i++) {
                                sum.set(
                                        code,
                                        rows.get(i),
                                        column,
                                        results.get(i).read());
                            }
                        });
                    }));
        }

        /** A row's words are shared out among the lanes: with sixteen, half of one each. */
        private Expr ownPart(UnaryOperator<Expr> word) {
            return lanes == Dpas.WORDS
                    ? word.apply(Emitter.and(X, Dpas.WORDS - 1))
                    : Exprs.binary(
                            Op.SHIFT_RIGHT,
                            word.apply(Emitter.quotient(X, 2)),
                            Emitter.and(X, 1).times(Short.SIZE));
        }
    }
}
