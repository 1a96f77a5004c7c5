package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lets a private array outlive the iteration that created it. The next iteration would create its own in the same memory,
 * so it first moves the old one to a spare, and points the variables that hold it there. Nothing else can still refer to
 * it, so aliases stay aliases, and a spare for each such variable is enough.
 */
final class CarriedArrays {
    private final Lowering context;

    /** An array variable: the number of its memory, and the memories that it can be in. */
    record Holder(Variable selector, Choices.Candidates candidates) {
        Expr holds(ArrayValue whole) {
            return selector.read().is(Op.EQUAL, whole.selector());
        }
    }

    CarriedArrays(Lowering context) {
        this.context = context;
    }

    List<Stmt> apply(List<Stmt> body) {
        List<Stmt> result = body;
        for (Loops.Attempt loop : context.loops.finished()) {
            Map<ArrayValue, List<Holder>> carried = new LinkedHashMap<>();
            for (Holder holder : loop.holders) {
                context.choices
                        .privateArrays(holder.candidates(), loop.start, loop.end)
                        .forEach(array -> carried.computeIfAbsent(array, _ -> new ArrayList<>())
                                .add(holder));
            }
            if (!carried.isEmpty()) {
                result = Stmts.rewrite(
                        result,
                        stmt -> stmt instanceof Stmt.Loop found && found.label().equals(loop.label)
                                ? carry(found, loop.start, carried)
                                : List.of(stmt));
            }
        }
        return result;
    }

    private List<Stmt> carry(Stmt.Loop loop, int born, Map<ArrayValue, List<Holder>> carried) {
        Builder code = context.code;
        List<Stmt> before = new ArrayList<>();
        List<Stmt> moves = new ArrayList<>();
        carried.forEach((array, holders) -> {
            code.moveTo(context.choices.memory(array).declaration());
            List<ArrayValue> spares = holders.stream()
                    .map(_ -> context.allocations.spare(array, born))
                    .toList();
            holders.forEach(
                    holder -> spares.forEach(spare -> context.choices.flow(spare.candidates(), holder.candidates())));
            // What only the loop mentions would be declared inside it, and so not be kept between iterations.
            before.addAll(code.capture(() ->
                            Stream.concat(Stream.of(array), spares.stream()).forEach(context.arrays::clear))
                    .statements());
            moves.add(new Stmt.If(code.origin(), isHeld(array, holders), move(array, spares, holders), List.of()));
        });
        return Stmts.concat(before, List.of(loop.withBody(Stmts.concat(moves, loop.body()))));
    }

    /** To the first spare that is free. */
    private List<Stmt> move(ArrayValue array, List<ArrayValue> spares, List<Holder> holders) {
        Origin origin = context.code.origin();
        ArrayValue spare = spares.getFirst();
        List<Stmt> move = new ArrayList<>(
                context.code.capture(() -> context.arrays.copyAll(array, spare)).statements());
        for (Holder holder : holders) {
            Expr moved = holders.size() == 1
                    ? spare.selector()
                    : Exprs.select(
                            holder.holds(array),
                            spare.selector(),
                            holder.selector().read());
            move.add(new Stmt.Assign(origin, holder.selector(), moved));
        }
        return spares.size() == 1
                ? move
                : List.of(new Stmt.If(
                        origin, isHeld(spare, holders), move(array, spares.subList(1, spares.size()), holders), move));
    }

    private static Expr isHeld(ArrayValue whole, List<Holder> holders) {
        return holders.stream().map(holder -> holder.holds(whole)).reduce(Exprs.FALSE, Exprs::or);
    }
}
