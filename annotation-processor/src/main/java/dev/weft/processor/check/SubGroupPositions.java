package dev.weft.processor.check;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says in terms of the sub-group's index what all its lanes agree on, such as {@code localIndex() / 32} for 32 lanes. A
 * sub-group is a run of local indices that starts at a multiple of its size, so its first lane can stand for every one.
 */
final class SubGroupPositions {
    private final Signature.Options options;
    private final int lanes;
    private final Map<Variable, Expr> definitions = new HashMap<>();

    private SubGroupPositions(KernelIr kernel) {
        options = kernel.options();
        lanes = options.subGroupSize();
        Stmts.walk(kernel.body(), Stmt.Assign.class)
                .filter(assign -> !assign.target().isMutable())
                .forEach(assign -> definitions.put(assign.target(), assign.value()));
    }

    static KernelIr apply(KernelIr kernel) {
        return kernel.withBody(Stmts.rewriteExpressions(kernel.body(), new SubGroupPositions(kernel)::rewrite));
    }

    private Expr rewrite(Expr expr) {
        return switch (expr) {
            // Where rows are whole sub-groups, a sub-group lies in one row.
            case Expr.Query query when query.axis() > 0 -> atFirstLane(query).orElse(expr);
            case Expr.Apply apply
            when apply.type().isInteger()
                    && apply.operands().size() == 2
                    && dropsLane(apply.op(), resolve(apply.second())) ->
                atFirstLane(resolve(apply.first()))
                        .map(first -> Exprs.binary(apply.op(), Exprs.convert(apply.type(), first), apply.second()))
                        .orElse(expr);
            default -> expr;
        };
    }

    private boolean dropsLane(Op op, Expr operand) {
        if (!(operand instanceof Expr.Constant constant)) {
            return op == Op.DIVIDE && operand.equals(Builtin.SUB_GROUP_SIZE.query());
        }
        long bits = constant.bits();
        return lanes > 0
                && switch (op) {
                    case DIVIDE, AND -> bits % lanes == 0;
                    case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
                        bits >= Integer.numberOfTrailingZeros(lanes) && bits < Integer.SIZE;
                    default -> false;
                };
    }

    private Optional<Expr> atFirstLane(Expr position) {
        Expr first = Builtin.SUB_GROUP_INDEX.query().times(Builtin.SUB_GROUP_SIZE.in(options, 0));
        List<Integer> shape = options.groupSize();
        if (position.equals(Builtin.LOCAL_INDEX.query())) {
            return Optional.of(first);
        } else if (!(position instanceof Expr.Query)
                || lanes <= 0
                || shape.isEmpty()
                || shape.getFirst() % lanes != 0) {
            return Optional.empty();
        }
        Expr.Query query = (Expr.Query) position;
        int axis = query.axis();
        Expr below = Exprs.ofInt(shape.subList(0, axis).stream().reduce(1, (a, b) -> a * b));
        Expr local = Exprs.binary(Op.REMAINDER, Exprs.binary(Op.DIVIDE, first, below), Exprs.ofInt(shape.get(axis)));
        return switch (query.builtin()) {
            case LOCAL_ON_AXIS -> Optional.of(local);
            case ITEM_ON_AXIS ->
                Optional.of(
                        Builtin.GROUP_ON_AXIS.on(axis).times(shape.get(axis)).plus(local.toLong()));
            default -> Optional.empty();
        };
    }

    /** Sees through names, and through conversions between integers, which every position and size survives. */
    private Expr resolve(Expr expr) {
        return switch (expr) {
            case Expr.Read(Variable variable) ->
                Optional.ofNullable(definitions.get(variable))
                        .map(this::resolve)
                        .orElse(expr);
            case Expr.Apply apply
            when apply.op() == Op.CONVERT
                    && apply.type().isInteger()
                    && apply.first().type().isInteger() -> resolve(apply.first());
            default -> expr;
        };
    }
}
