package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers statements. Whatever cannot be reached, given the constants, is not even read. */
final class Steps {
    private final Lowering context;

    Steps(Lowering context) {
        this.context = context;
    }

    void run(Step step) {
        if (step instanceof Step.Sequence(List<Step> steps)) {
            sequence(steps);
        } else if (context.code.isReachable()) {
            try {
                context.nested(() -> {
                    dispatch(step);
                    return step;
                });
            } catch (DeadEnd _) {
                context.code.setReachable(false);
            }
        } else if (step instanceof Step.Declare(Local local)) {
            context.assignments.declare(local);
        }
    }

    private void sequence(List<Step> steps) {
        int start = startOfThrow(steps);
        steps.subList(0, start).forEach(this::run);
        if (start < steps.size()) {
            try {
                steps.subList(start, steps.size() - 1).forEach(this::run);
            } catch (Refusal _) {
                // It builds a message, or logs one. A fault leaves no outputs that it could have changed.
            }
            run(steps.getLast());
        }
    }

    /** From where the steps lead straight to a {@code throw}, with no branch or jump. Their number if they end otherwise. */
    private static int startOfThrow(List<Step> steps) {
        int start = steps.size();
        if (start > 0 && steps.getLast() instanceof Step.Evaluate(Position _, Term.Throw _)) {
            while (start > 0 && unconditional(steps.get(start - 1)).allMatch(Step.Evaluate.class::isInstance)) {
                start--;
            }
        }
        return start;
    }

    /** The steps of a block that do something, without the blocks between. */
    static Stream<Step> unconditional(Step step) {
        return switch (step) {
            case Step.Sequence(List<Step> steps) -> steps.stream().flatMap(Steps::unconditional);
            case Step.Labelled(int _, Step body) -> unconditional(body);
            case Step.Declare _ -> Stream.empty();
            default -> Stream.of(step);
        };
    }

    private void dispatch(Step step) {
        switch (step) {
            case Step.Sequence _ -> run(step);
            case Step.Declare(Local local) -> context.assignments.declare(local);
            case Step.Evaluate(Position position, Term term) -> {
                context.at(position);
                context.terms.evaluate(term);
            }
            case Step.If branch -> branch(branch);
            case Step.Loop loop -> {
                Label label = new Label("loop_end");
                context.loops.lower(label, () -> loop(loop, label));
            }
            case Step.Labelled(int label, Step body) -> compute(new Term.Compute(label, body));
            case Step.Leave leave -> leave(leave);
            case Step.Assert(Position position, Term condition, String message) -> {
                if (context.code.isChecked()) {
                    Expr holds = condition(position, condition);
                    context.code.check(holds, FaultSite.Kind.ASSERTION, message);
                }
            }
        }
    }

    private Expr condition(Position position, Term condition) {
        context.at(position);
        Expr value = context.terms.scalar(condition);
        context.at(position);
        return value;
    }

    private void branch(Step.If branch) {
        Builder code = context.code;
        Expr condition = condition(branch.position(), branch.condition());
        if (condition instanceof Expr.Constant constant) {
            run(constant.bits() != 0 ? branch.then() : branch.otherwise());
            return;
        }
        Origin origin = code.origin();
        Builder.Fragment<Value> then = code.capture(() -> run(branch.then()));
        Builder.Fragment<Value> otherwise = code.capture(() -> run(branch.otherwise()));
        code.emit(new Stmt.If(origin, condition, then.statements(), otherwise.statements()));
        code.setReachable(then.completes() || otherwise.completes());
    }

    private void loop(Step.Loop loop, Label label) {
        Builder code = context.code;
        context.frame().open(loop.label(), _ -> jump(label));
        Builder.Fragment<Expr> test = code.capture(() -> condition(loop.position(), loop.condition()));
        if (test.value().equals(Exprs.FALSE)) {
            code.append(test.statements());
            return;
        }
        Origin origin = code.origin();
        List<Stmt> body = code.capture(() -> run(loop.body())).statements();
        Expr condition = test.value();
        boolean ends = !condition.equals(Exprs.TRUE) || Flow.exits(body, label);
        if (!test.statements().isEmpty()) {
            Stmt leave = Stmts.when(origin, Exprs.not(condition), new Stmt.Exit(origin, label));
            body = Stmts.concat(Stmts.concat(test.statements(), List.of(leave)), body);
            condition = Exprs.TRUE;
        }
        code.emit(new Stmt.Loop(
                origin, label, condition, body, loop.unroll() ? Stmt.Hint.UNROLL : Stmt.Hint.NONE, false));
        code.setReachable(ends);
    }

    private void leave(Step.Leave leave) {
        context.at(leave.position());
        Term term = leave.value();
        Value value = term == null ? Value.Token.NOTHING : context.terms.evaluate(term);
        context.at(leave.position());
        context.frame().target(leave.label()).leave(value);
        context.code.setReachable(false);
    }

    private void jump(Label label) {
        context.code.emit(new Stmt.Exit(context.code.origin(), label));
    }

    Value compute(Term.Compute compute) {
        Origin origin = context.code.origin();
        Ending ending = new Ending();
        context.frame().open(compute.label(), ending);
        Builder.Fragment<Value> body = context.code.capture(() -> run(compute.body()));
        context.code.append(
                ending.jumped ? List.of(new Stmt.Block(origin, ending.label, body.statements())) : body.statements());
        context.code.setReachable(body.completes() || ending.jumped || ending.only != null);
        if (!context.code.isReachable()) {
            throw new DeadEnd();
        }
        return ending.only != null ? ending.only : ending.result.read();
    }

    /** The end of a block. Reached in one way only, it needs no jump and no variable, so constants and lambdas pass. */
    private final class Ending implements Frame.JumpTarget {
        private final Label label = new Label("done");
        private final Slot result = Slot.result(context, "result");
        private final int ownDepth = context.code.depth() + 1;
        private @Nullable Value only;
        private boolean jumped;

        @Override
        public void leave(Value value) {
            if (!jumped && context.code.depth() == ownDepth) {
                only = value;
            } else {
                result.assign(value);
                jump(label);
                jumped = true;
            }
        }
    }
}
