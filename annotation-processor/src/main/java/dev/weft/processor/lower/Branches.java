package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Joins the values of branches, of which one runs. */
final class Branches {
    private final Lowering context;

    Branches(Lowering context) {
        this.context = context;
    }

    Value choose(Expr condition, Supplier<Value> ifTrue, Supplier<Value> ifFalse) {
        return choose(List.of(condition), i -> (i == 0 ? ifTrue : ifFalse).get());
    }

    /** Applies the action to whichever case the value turns out to be. */
    Value dispatch(Value value, UnaryOperator<Value> action) {
        return value instanceof Value.Union(List<Expr> guards, List<Value> cases)
                ? choose(guards, i -> action.apply(cases.get(i)))
                : action.apply(value);
    }

    /** There is an arm for each guard, and a last for when none holds. The guards exclude each other. */
    Value choose(List<Expr> guards, IntFunction<Value> arm) {
        if (guards.contains(Exprs.TRUE)) {
            return arm.apply(guards.indexOf(Exprs.TRUE));
        } else if (guards.stream().allMatch(Exprs.FALSE::equals)) {
            return arm.apply(guards.size());
        }
        Builder code = context.code;
        Origin origin = code.origin();
        List<Arm> arms = new ArrayList<>();
        for (int i = 0; i <= guards.size(); i++) {
            int number = i;
            Expr guard = i < guards.size()
                    ? guards.get(i)
                    : Exprs.not(guards.stream().reduce(Exprs.FALSE, Exprs::or));
            if (!guard.equals(Exprs.FALSE)) {
                arms.add(new Arm(guard, code.branch(() -> arm.apply(number))));
                code.moveTo(origin);
            }
        }
        // An arm that only faults is a check, ahead of the others.
        arms.stream()
                .filter(each -> !each.code.completes())
                .forEach(each ->
                        code.append(List.of(new Stmt.If(origin, each.guard, each.code.statements(), List.of()))));
        arms.removeIf(each -> !each.code.completes());
        if (arms.isEmpty()) {
            throw new DeadEnd();
        }
        return join(arms);
    }

    private record Arm(Expr guard, Builder.Fragment<Value> code) {}

    private Value join(List<Arm> arms) {
        Value last = arms.getLast().code.value();
        if (arms.size() == 1
                || (last.isConstant()
                        && arms.stream().allMatch(arm -> arm.code.value().equals(last)))) {
            emit(arms, _ -> List.of());
            return last;
        }
        if (arms.stream().allMatch(arm -> arm.code.statements().isEmpty() && areLikeScalars(arm.code.value(), last))) {
            Expr chosen = last.leaves().getFirst();
            for (Arm arm : arms.reversed().subList(1, arms.size())) {
                chosen = Exprs.select(arm.guard, arm.code.value().leaves().getFirst(), chosen);
            }
            Expr leaf = chosen;
            return arms.getFirst().code.value().map("", (_, _) -> leaf);
        }
        Slot result = Slot.result(context, "chosen");
        emit(arms, value -> context.code.capture(() -> result.assign(value)).statements());
        return result.read();
    }

    private void emit(List<Arm> arms, Function<Value, List<Stmt>> ending) {
        List<List<Stmt>> bodies = arms.stream()
                .map(arm -> Stmts.concat(arm.code.statements(), ending.apply(arm.code.value())))
                .toList();
        List<Stmt> chain = bodies.getLast();
        for (int i = arms.size() - 2; i >= 0; i--) {
            if (!chain.isEmpty() || !bodies.get(i).isEmpty()) {
                chain = List.of(new Stmt.If(context.code.origin(), arms.get(i).guard, bodies.get(i), chain));
            }
        }
        context.code.append(chain);
    }

    /** A record that wraps one scalar counts as that. */
    private static boolean areLikeScalars(Value one, Value other) {
        if (one instanceof Value.Struct a && other instanceof Value.Struct b) {
            return a.type().equals(b.type())
                    && a.fields().size() == 1
                    && areLikeScalars(a.fields().getFirst(), b.fields().getFirst());
        }
        if (one instanceof Value.Box a && other instanceof Value.Box b) {
            return a.type().equals(b.type());
        }
        return Value.Box.unwrap(one) instanceof Value.Scalar(Expr a)
                && Value.Box.unwrap(other) instanceof Value.Scalar(Expr b)
                && a.type().equals(b.type());
    }
}
