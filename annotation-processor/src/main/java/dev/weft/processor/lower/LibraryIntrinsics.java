package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import java.util.List;
import java.util.stream.Stream;

/** The methods of {@code dev.weft.internal.library.Intrinsics}. */
final class LibraryIntrinsics {
    private final Lowering context;

    LibraryIntrinsics(Lowering context) {
        this.context = context;
    }

    Value call(String method, List<Value> arguments) {
        Builder code = context.code;
        switch (method) {
            case "item" -> {
                return Value.Token.ITEM;
            }
            case "shared" -> {
                return context.allocations.localArray(
                        Memory.Space.AGREED,
                        context.calls.operation() + "_shared",
                        context.shapes.of(arguments.getFirst()),
                        context.scalar(arguments.getLast()));
            }
            case "exchange", "exchangeUniformly" -> {
                return exchange(arguments.getFirst(), arguments.getLast(), !method.equals("exchange"));
            }
            case "isPure" -> {
                return new Value.Scalar(Exprs.ofBoolean(arguments.getLast() instanceof Value.Closure operator
                        && isPure(operator, arguments.getFirst())));
            }
            case "rarelyCalled" -> context.routines.markCold();
            case "require" ->
                code.check(
                        context.scalar(arguments.getFirst()),
                        FaultSite.Kind.ARGUMENT,
                        ((Value.Text) arguments.getLast()).text());
            case "checkIndex" ->
                code.checkIndex(
                        context.calls.operation(),
                        context.scalar(arguments.getFirst()),
                        context.scalar(arguments.getLast()));
            case "agree" ->
                code.emit(new Stmt.Agree(
                        code.origin(),
                        context.calls.operation(),
                        arguments.getFirst() == Value.Token.ITEM ? Scope.GROUP : Scope.SUB_GROUP,
                        context.scalar(arguments.getLast())));
            default ->
                throw context.refuse("weft-processor is older than the Weft library that it compiles against;"
                        + " give both the same version");
        }
        return Value.Token.NOTHING;
    }

    private boolean isPure(Value.Closure operator, Value like) {
        // Refuses what has no layout, before the operator can be blamed for it.
        context.shapes.of(like);
        List<Value> operands = Stream.of("a", "b")
                .map(operand -> like.map(
                        operand,
                        (name, leaf) -> Variable.value(name, leaf.type()).read()))
                .toList();
        int sizeBefore = context.size();
        Builder.Fragment<Value> trial = context.code.branch(() -> context.calls.apply(operator, operands));
        context.grow(sizeBefore - context.size());
        return Routines.isPure(trial.statements())
                && trial.value().leaves().stream()
                        .flatMap(Exprs::loads)
                        .findAny()
                        .isEmpty();
    }

    private Value exchange(Value value, Value lane, boolean uniform) {
        // Refuses what has no layout, as the group's operations do.
        context.shapes.of(value);
        Expr source = context.code.shareable("lane", context.scalar(lane));
        return value.map("other", (name, leaf) -> {
            Variable target = Variable.value(name, leaf.type());
            context.code.emit(
                    new Stmt.Shuffle(context.code.origin(), context.calls.operation(), target, leaf, source, uniform));
            return target.read();
        });
    }
}
