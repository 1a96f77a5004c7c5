package dev.weft.processor.ir;

import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks what passes and emitters rely on. A failure is a bug in the compiler, never in the user's kernel. */
public final class Verifier {
    private final Set<Variable> assigned = new HashSet<>();
    private final Set<Label> labels = new HashSet<>();
    private final Set<Label> open = new HashSet<>();
    private final Set<Stmt> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private Verifier() {}

    public static KernelIr verified(KernelIr kernel) {
        Verifier verifier = new Verifier();
        verifier.assigned.addAll(kernel.words());
        verifier.list(kernel.body());
        return kernel;
    }

    private void list(List<Stmt> body) {
        for (Stmt stmt : body) {
            require(seen.add(stmt), stmt, "stands in two places");
            Stmts.visitOperands(stmt, expr -> require(isTyped(expr), stmt, "is mistyped"));
            require(isTyped(stmt), stmt, "is mistyped");
            Stmts.visitReads(
                    stmt,
                    read -> require(
                            read.isMutable() || assigned.contains(read), stmt, "reads a value before its definition"));
            for (Variable target : Stmts.targets(stmt)) {
                require(assigned.add(target) || target.isMutable(), stmt, "redefines a value");
            }
            if (stmt instanceof Stmt.Tile tile) {
                assigned.addAll(tile.parameters());
                require(!tile.overwritesAFactor(), stmt, "overwrites one of its factors");
            }
            if (stmt instanceof Stmt.Exit exit) {
                require(open.contains(exit.label()), stmt, "leaves something that is not around it");
            }
            Optional<Label> label = Flow.label(stmt);
            label.ifPresent(name -> require(labels.add(name) && open.add(name), stmt, "reuses a label"));
            Stmts.bodies(stmt).forEach(this::list);
            label.ifPresent(open::remove);
        }
    }

    private static boolean isTyped(Stmt stmt) {
        // Legalisation has atomics on floating-point elements work on their bits.
        boolean addressed = stmt instanceof Stmt.Atomic
                || Stmts.address(stmt).map(Verifier::isTyped).orElse(true);
        return addressed
                && switch (stmt) {
                    case Stmt.Assign s -> s.value().type().equals(s.target().type());
                    case Stmt.Store s ->
                        s.value().type().equals(s.address().type())
                                && s.address().memory().space() != Memory.Space.CONSTANT;
                    case Stmt.LoadVector s ->
                        isVector(
                                s.address(),
                                s.targets().stream().map(Variable::read).toList());
                    case Stmt.StoreVector s -> isVector(s.address(), s.values());
                    case Stmt.Atomic s ->
                        s.operands().size() == s.op().arity()
                                && allAre(s.address().type(), s.operands());
                    case Stmt.Shuffle s ->
                        s.value().type().equals(s.target().type()) && s.lane().type() == Type.INT;
                    case Stmt.Ballot s ->
                        s.condition().type() == Type.BOOLEAN && s.target().type() == Type.LONG;
                    case Stmt.SumLanes s ->
                        allAre(Type.INT, List.of(s.value(), s.target().read()));
                    case Stmt.Fault _, Stmt.Print _ -> allAre(Type.LONG, Stmts.operands(stmt));
                    case Stmt.If _, Stmt.Loop _ -> allAre(Type.BOOLEAN, Stmts.operands(stmt));
                    default -> true;
                };
    }

    private static boolean isTyped(Expr expr) {
        return switch (expr) {
            case Expr.Constant _, Expr.Read _, Expr.Query _ -> true;
            case Expr.Select s ->
                s.condition().type() == Type.BOOLEAN && s.ifFalse().type().equals(s.type());
            case Expr.Load load -> isTyped(load.address());
            case Expr.Call call ->
                call.operands().stream()
                        .map(Expr::type)
                        .toList()
                        .equals(call.routine().parameters().stream()
                                .map(Variable::type)
                                .toList());
            case Expr.Apply apply -> apply.operands().size() == apply.op().arity() && isTypedOperation(apply);
        };
    }

    private static boolean isTypedOperation(Expr.Apply apply) {
        Type operand = apply.first().type();
        if (apply.op().is(Op.Trait.SHIFT)) {
            return operand.isInteger()
                    && apply.type().equals(operand)
                    && apply.second().type() == Type.INT;
        }
        return switch (apply.op()) {
            case CONVERT -> operand != Type.BOOLEAN && apply.type() != Type.BOOLEAN;
            case BITCAST -> operand.bits() == apply.type().bits();
            case BIT_COUNT, LEADING_ZEROS -> operand.isInteger() && apply.type() == Type.INT;
            default ->
                allAre(operand, apply.operands())
                        && apply.type().equals(apply.op().is(Op.Trait.COMPARISON) ? Type.BOOLEAN : operand);
        };
    }

    private static boolean isTyped(Address address) {
        Memory memory = address.memory();
        return address.index().type().isInteger()
                && (!address.isReinterpreted() || memory.isGlobal() || memory.space() == Memory.Space.LOCAL);
    }

    private static boolean isVector(Address address, List<Expr> lanes) {
        return new Type.Vector(address.element(), lanes.size()).exists() && allAre(address.type(), lanes);
    }

    private static boolean allAre(Type type, List<Expr> operands) {
        for (Expr operand : operands) {
            if (!operand.type().equals(type)) {
                return false;
            }
        }
        return true;
    }

    private static void require(boolean holds, Stmt stmt, String complaint) {
        if (!holds) {
            throw new IllegalStateException("a statement from " + stmt.origin().position() + " " + complaint + ":\n"
                    + Printer.print(List.of(stmt)));
        }
    }
}
