package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Emits the statements of a kernel, or of one copy of a routine. */
final class PtxStatements {
    private final Assembly code;
    private final PtxExpressions expressions;
    private final Shuffles shuffles;
    private final SharedReports reports;
    private final boolean showsLines;
    private final Consumer<Expr> returner;
    private final Map<Label, String> labels = new HashMap<>();

    /** @param returner emits what leaves a routine with a value */
    PtxStatements(Assembly code, PtxExpressions expressions, boolean showsLines, Consumer<Expr> returner) {
        this.code = code;
        this.expressions = expressions;
        this.showsLines = showsLines;
        this.returner = returner;
        shuffles = new Shuffles(code, expressions);
        reports = new SharedReports(code, expressions);
    }

    private String label(Label label) {
        return labels.computeIfAbsent(label, _ -> code.fresh(label.name()));
    }

    void kernel(List<Stmt> body) {
        list(body);
        code.emit("ret");
        reports.finish();
    }

    void list(List<Stmt> body) {
        Map<SharedReports.Kind, SharedReports.Report> open = new HashMap<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.If check
                    && check.otherwise().isEmpty()
                    && check.then().size() == 2
                    && check.then().getFirst() instanceof Stmt.Perform(Origin _, Expr.Call report)
                    && check.then().getLast() instanceof Stmt.Exit exit) {
                String passed = code.fresh("passed");
                locate(check);
                jumpIf(check.condition(), false, passed);
                reports.jump(report, label(exit.label()), open);
                code.place(passed);
            } else {
                statement(stmt);
                // Items that have faulted must not be left waiting for those that wait for them.
                if (!open.isEmpty() && Stmts.has(List.of(stmt), Stmt.Collective.class)) {
                    open.clear();
                }
            }
        }
    }

    private void locate(Stmt stmt) {
        if (showsLines) {
            code.locate(stmt.origin().position());
        }
    }

    private void statement(Stmt stmt) {
        locate(stmt);
        switch (stmt) {
            case Stmt.Assign s -> {
                shuffles.note(s);
                expressions.into(code.register(s.target()), s.value());
            }
            case Stmt.Store _, Stmt.LoadVector _, Stmt.StoreVector _, Stmt.Atomic _ ->
                expressions.accesses.emit(Accesses.ALWAYS, stmt);
            // A weaker fence would let a later load pass an earlier store.
            case Stmt.Fence _ -> code.emit("fence.sc.gpu");
            case Stmt.Barrier s ->
                code.emit(s.scope() == Scope.GROUP ? "bar.sync 0" : "bar.warp.sync " + Shuffles.ALL_LANES);
            case Stmt.Shuffle s -> shuffles.emit(s);
            case Stmt.Ballot s ->
                code.compute(
                        code.register(s.target()),
                        "cvt.u64.u32",
                        code.compute(
                                Type.INT,
                                "vote.sync.ballot.b32",
                                expressions.operand(s.condition()),
                                Shuffles.ALL_LANES));
            case Stmt.Intrinsic s -> expressions.emit(s);
            case Stmt.Perform s -> expressions.operand(s.call());
            case Stmt.If s -> branch(s);
            case Stmt.Loop s -> loop(s);
            case Stmt.Block s -> {
                list(s.body());
                code.place(label(s.label()));
            }
            case Stmt.Exit s -> code.emit("bra", label(s.label()));
            case Stmt.Return s -> returner.accept(s.value());
            default -> throw new IllegalArgumentException("PTX has no " + stmt);
        }
    }

    private void branch(Stmt.If branch) {
        if (branch.otherwise().isEmpty() && branch.then().size() == 1) {
            Stmt only = branch.then().getFirst();
            if (only instanceof Stmt.Exit exit) {
                jumpIf(branch.condition(), true, label(exit.label()));
                return;
            }
            if (Accesses.mayBeGuarded(only)) {
                String guard = expressions.guard(branch.condition(), true);
                locate(only);
                expressions.accesses.emit(guard, only);
                return;
            }
        }
        String otherwise = code.fresh("else");
        jumpIf(branch.condition(), false, otherwise);
        list(branch.then());
        if (branch.otherwise().isEmpty()) {
            code.place(otherwise);
            return;
        }
        String end = code.fresh("endif");
        if (Flow.completes(branch.then())) {
            code.emit("bra", end);
        }
        code.place(otherwise);
        list(branch.otherwise());
        code.place(end);
    }

    /** With its test at the bottom too, so that an iteration takes one branch, and the assembler can unroll it. */
    private void loop(Stmt.Loop loop) {
        String top = code.fresh(loop.label().name() + "_top");
        jumpIf(loop.condition(), false, label(loop.label()));
        code.place(top);
        if (loop.hint() == Stmt.Hint.ROLLED) {
            code.emit(".pragma \"nounroll\"");
        }
        list(loop.body());
        locate(loop);
        jumpIf(loop.condition(), true, top);
        code.place(label(loop.label()));
    }

    private void jumpIf(Expr condition, boolean holds, String label) {
        if (!(condition instanceof Expr.Constant)) {
            code.emit(expressions.guard(condition, holds) + "bra", label);
        } else if (condition.equals(Exprs.ofBoolean(holds))) {
            code.emit("bra", label);
        }
    }
}
