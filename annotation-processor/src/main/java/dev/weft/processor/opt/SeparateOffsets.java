package dev.weft.processor.opt;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Brings the constant part of each index to its top, as {@code rest + offset}. Neighbouring accesses then share one
 * address, and each offset goes into its instruction.
 */
public final class SeparateOffsets {
    /** Of a definition that is repeated at an access, in expressions. */
    private static final int LARGEST_REPEATED = 15;

    private final boolean isTwin;

    /** The variables that are still equal to such a sum. */
    private final Map<Variable, Sum> definitions = new HashMap<>();

    /** For each variable that may change, those of them whose sums read it. */
    private final Map<Variable, List<Variable>> dependents = new HashMap<>();

    /**
     * A value in wrapping arithmetic.
     *
     * @param isExact whether the sum itself is known not to wrap
     */
    private record Sum(Expr rest, long offset, boolean isExact) {
        static Sum of(Expr whole) {
            return new Sum(whole, 0, true);
        }
    }

    private SeparateOffsets(boolean isTwin) {
        this.isTwin = isTwin;
    }

    public static KernelIr apply(KernelIr kernel) {
        return kernel.withBody(new SeparateOffsets(kernel.isTwin()).list(kernel.body()));
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            if (original instanceof Stmt.Loop loop) {
                forget(Stmts.reassigned(loop.body()));
            }
            Stmt loaded = Stmts.mapOperands(
                    original,
                    operand -> operand.rewrite(
                            expr -> expr instanceof Expr.Load(Address at) ? new Expr.Load(separate(at)) : expr));
            Stmt stmt = Stmts.address(loaded)
                    .map(at -> Stmts.withAddress(loaded, separate(at)))
                    .orElse(loaded);
            result.add(Stmts.mapBodies(stmt, this::list));
            forget(Stmts.targets(stmt));
            if (stmt instanceof Stmt.Assign assign
                    && !assign.target().isMutable()
                    && assign.value().type().isInteger()) {
                Sum sum = split(assign.value());
                if (sum.offset != 0 && isCheap(sum.rest)) {
                    definitions.put(assign.target(), sum);
                    Exprs.reads(sum.rest)
                            .filter(Variable::isMutable)
                            .forEach(read -> dependents
                                    .computeIfAbsent(read, _ -> new ArrayList<>())
                                    .add(assign.target()));
                }
            }
        }
        return result;
    }

    private void forget(Collection<Variable> changed) {
        for (Variable variable : changed) {
            Objects.requireNonNullElse(dependents.remove(variable), List.<Variable>of())
                    .forEach(definitions::remove);
        }
    }

    private static boolean isCheap(Expr rest) {
        return rest.size() <= LARGEST_REPEATED
                && rest.walk().allMatch(expr -> switch (expr) {
                    case Expr.Apply apply -> apply.op() != Op.DIVIDE && apply.op() != Op.REMAINDER;
                    case Expr.Load _, Expr.Call _ -> false;
                    default -> true;
                });
    }

    private Address separate(Address address) {
        Sum sum = split(Exprs.unwidened(address.index()));
        if (sum.offset == 0) {
            return address;
        }
        // A twin's indices leave room for the offset, and those of a view that runs backwards are negative.
        // Elsewhere only an array index is an int: a negative offset leaves a positive rest, maybe too large for one.
        boolean isUnsigned = !isTwin && sum.rest.type() == Type.INT && sum.offset < 0 && !sum.isExact;
        Expr rest =
                isUnsigned ? Exprs.binary(Op.AND, sum.rest.toLong(), Exprs.ofLong(0xFFFF_FFFFL)) : sum.rest.toLong();
        return address.at(Exprs.binary(Op.ADD, rest, Exprs.ofLong(sum.offset)));
    }

    private Sum split(Expr whole) {
        Sum sum = switch (whole) {
            case Expr.Constant constant -> new Sum(Exprs.zero(whole.type()), constant.bits(), true);
            case Expr.Read(Variable variable) -> definitions.getOrDefault(variable, Sum.of(whole));
            case Expr.Apply apply when apply.first().type().isInteger() -> split(apply);
            default -> Sum.of(whole);
        };
        return sum.offset != 0 && sum.offset > -Contract.LARGEST_OFFSET && sum.offset < Contract.LARGEST_OFFSET
                ? sum
                : Sum.of(whole);
    }

    private Sum split(Expr.Apply apply) {
        Op op = apply.op().wrapping();
        return switch (op) {
            case ADD, SUBTRACT -> {
                Sum left = split(apply.first());
                Sum right = split(apply.second());
                yield new Sum(
                        Exprs.binary(op, left.rest, right.rest),
                        op == Op.ADD ? left.offset + right.offset : left.offset - right.offset,
                        apply.op().is(Op.Trait.NO_WRAP) && left.isExact && right.rest.equals(Exprs.zero(apply.type())));
            }
            case MULTIPLY ->
                apply.second() instanceof Expr.Constant
                        ? scaled(apply.first(), apply.second())
                        : scaled(apply.second(), apply.first());
            case CONVERT -> {
                Sum inner = split(apply.first());
                yield inner.isExact || apply.type() == Type.INT
                        ? new Sum(Exprs.convert(apply.type(), inner.rest), inner.offset, apply.type() == Type.LONG)
                        : Sum.of(apply);
            }
            default -> Sum.of(apply);
        };
    }

    private Sum scaled(Expr value, Expr factor) {
        Sum sum = factor instanceof Expr.Constant ? split(value) : Sum.of(value);
        long offset = factor instanceof Expr.Constant constant ? sum.offset * constant.bits() : 0;
        return new Sum(Exprs.binary(Op.MULTIPLY, sum.rest, factor), offset, false);
    }
}
