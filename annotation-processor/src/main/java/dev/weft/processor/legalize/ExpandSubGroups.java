package dev.weft.processor.legalize;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** Leaves only shuffles of ints, which every driver can do, and makes a ballot of sums where there is no instruction for one. */
final class ExpandSubGroups {
    private static final Expr HALF = Exprs.ofInt(Integer.SIZE);
    private static final Expr LANES = Builtin.SUB_GROUP_SIZE.query();

    private final Origin origin;
    private final List<Stmt> result = new ArrayList<>();

    private ExpandSubGroups(Origin origin) {
        this.origin = origin;
    }

    static List<Stmt> apply(List<Stmt> body, Expr hasBallot) {
        return Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Shuffle shuffle -> new ExpandSubGroups(stmt.origin()).shuffle(shuffle);
            case Stmt.Ballot ballot -> new ExpandSubGroups(stmt.origin()).ballot(ballot, hasBallot);
            default -> List.of(stmt);
        });
    }

    /** The lane is masked because an item that has faulted may name any. */
    private List<Stmt> shuffle(Stmt.Shuffle shuffle) {
        Expr other = shuffled(shuffle, shuffle.value(), asLane(shuffle.lane()));
        result.add(new Stmt.Assign(origin, shuffle.target(), other));
        return result;
    }

    private Expr shuffled(Stmt.Shuffle shuffle, Expr value, Expr lane) {
        return switch (value.type().primitive()) {
            case INT -> {
                Variable bits = Variable.value("shuffled", Type.INT);
                result.add(new Stmt.Shuffle(origin, shuffle.operation(), bits, value, lane, shuffle.uniform()));
                yield bits.read();
            }
            case BOOLEAN ->
                shuffled(shuffle, Exprs.rawBits(value).toInt(), lane).is(Op.NOT_EQUAL, 0);
            case LONG -> {
                Expr whole = Stmts.define(result, origin, "whole", value);
                yield joined(shuffled(shuffle, highHalf(whole), lane), shuffled(shuffle, whole.toInt(), lane));
            }
            default -> Exprs.bitcast(shuffled(shuffle, Exprs.bitcast(value), lane));
        };
    }

    /** Adds up each lane's own bit. SPIR-V has an instruction for a ballot only from version 1.3. */
    private List<Stmt> ballot(Stmt.Ballot ballot, Expr hasBallot) {
        Variable mask = Variable.mutable("lanes", Type.LONG);
        Variable low = Variable.value("low", Type.INT);
        Variable high = Variable.mutable("high", Type.INT);
        Expr bit = Exprs.binary(Op.SHIFT_LEFT, Exprs.rawBits(ballot.condition()), asLane(Builtin.LOCAL_INDEX.query()));
        Expr own = Stmts.define(result, origin, "own", bit);
        result.addAll(List.of(
                new Stmt.Assign(origin, high, Exprs.ofInt(0)),
                Stmts.when(origin, LANES.is(Op.GREATER, HALF), new Stmt.SumLanes(origin, high, highHalf(own))),
                new Stmt.SumLanes(origin, low, own.toInt()),
                new Stmt.Assign(origin, mask, joined(high.read(), low.read()))));
        Stmt direct = new Stmt.Ballot(origin, ballot.operation(), mask, ballot.condition());
        return Stmts.concat(
                hasBallot.equals(Exprs.FALSE)
                        ? result
                        : List.of(new Stmt.If(origin, hasBallot, List.of(direct), result)),
                List.of(new Stmt.Assign(origin, ballot.target(), mask.read())));
    }

    private static Expr asLane(Expr index) {
        return Exprs.binary(Op.AND, index, LANES.minus(Exprs.ofInt(1)));
    }

    private static Expr highHalf(Expr value) {
        return Exprs.binary(Op.SHIFT_RIGHT_UNSIGNED, value, HALF).toInt();
    }

    private static Expr joined(Expr high, Expr low) {
        return Exprs.binary(
                Op.OR,
                Exprs.binary(Op.SHIFT_LEFT, high.toLong(), HALF),
                Exprs.binary(Op.AND, low.toLong(), Exprs.ofLong(0xFFFF_FFFFL)));
    }
}
