package dev.weft.processor.shortcut;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.List;
import java.util.function.Function;

/** Loops that run a fixed few times. The body is given the number of the turn, from 0. */
final class Repeat {
    private Repeat() {}

    /** The driver is told to unroll it, so a private array that the turn indexes stays in registers. */
    static List<Stmt> unrolled(Origin origin, String name, int turns, Function<Expr, List<Stmt>> body) {
        return loop(origin, name, turns, true, body);
    }

    static List<Stmt> rolled(Origin origin, String name, int turns, Function<Expr, List<Stmt>> body) {
        return loop(origin, name, turns, false, body);
    }

    private static List<Stmt> loop(
            Origin origin, String name, int turns, boolean unroll, Function<Expr, List<Stmt>> body) {
        Variable turn = new Variable(name, Type.INT, Variable.Kind.MUTABLE);
        Expr more = Exprs.binary(Op.LESS, turn.read(), Exprs.ofInt(turns));
        Stmt step = new Stmt.Assign(origin, turn, Exprs.binary(Op.ADD_EXACT, turn.read(), Exprs.ofInt(1)));
        List<Stmt> stepped = Stmts.concat(body.apply(turn.read()), List.of(step));
        return List.of(
                new Stmt.Assign(origin, turn, Exprs.ofInt(0)),
                new Stmt.Loop(origin, new Label(name + "s"), more, stepped, unroll, true));
    }
}
