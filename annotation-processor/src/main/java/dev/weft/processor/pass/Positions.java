package dev.weft.processor.pass;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Derives an item's position from what every target has: on each axis the range's size, the group's size, count and
 * id; the sub-group size; and either the local id on each axis or, in {@code flat} groups, the local index.
 */
public record Positions(Signature.Options options, boolean groups, boolean flat, boolean smallRange) {
    private static final Expr ONE = Exprs.ofLong(1);

    /** Intel's CPU compiler takes up to half a second over each copy of the index's arithmetic. */
    private static final int MOST_REPORTS_DEFERRED = 12;

    /** Starts a {@code WorkItem} kernel, which devices run in whole groups, by sending the padding home. */
    public static List<Stmt> guardRange(Origin origin, List<Stmt> body) {
        Label end = new Label("end");
        Stmt guard = Stmts.when(origin, Exprs.not(Builtin.IN_RANGE.query()), new Stmt.Exit(origin, end));
        return List.of(new Stmt.Block(origin, end, Stmts.concat(List.of(guard), body)));
    }

    /** Works out a faulting item's index only when it faults: in a group kernel that costs more than a few checks. */
    public List<Stmt> deferReports(Origin origin, List<Stmt> body) {
        if (Stmts.walk(body, Stmt.Fault.class).count() > MOST_REPORTS_DEFERRED) {
            return body;
        }
        List<Stmt> answer = define(origin, List.of(new Stmt.Return(origin, Builtin.ITEM_INDEX.query())));
        Expr index = new Expr.Call(new Routine("Item_index", true, List.of(), answer, Type.LONG), List.of());
        return Stmts.rewrite(
                body,
                stmt -> List.of(
                        stmt instanceof Stmt.Fault fault
                                ? new Stmt.Fault(
                                        fault.origin(),
                                        fault.site(),
                                        index,
                                        fault.value(),
                                        fault.limit(),
                                        fault.resumes())
                                : stmt));
    }

    /** Defines, ahead of the statements, a variable for each derived position that they use. */
    public List<Stmt> define(Origin origin, List<Stmt> body) {
        List<Stmt> definitions = new ArrayList<>();
        Map<Expr, Expr> defined = new HashMap<>();
        List<Stmt> rewritten = Stmts.rewriteExpressions(body, expr -> define(origin, expr, defined, definitions));
        return Stmts.concat(definitions, rewritten);
    }

    private Expr define(Origin origin, Expr expr, Map<Expr, Expr> defined, List<Stmt> definitions) {
        if (!(expr instanceof Expr.Query query) || derive(query).equals(query)) {
            return expr;
        }
        if (!defined.containsKey(query)) {
            Expr value = derive(query).rewrite(part -> define(origin, part, defined, definitions));
            if (!value.operands().isEmpty()) {
                value = Stmts.define(definitions, origin, name(query), value);
            }
            defined.put(query, value);
        }
        return defined.getOrDefault(query, query);
    }

    /** The expression with its derived positions written out. */
    public Expr expand(Expr whole) {
        return whole.rewrite(expr ->
                expr instanceof Expr.Query query && !derive(query).equals(query) ? expand(derive(query)) : expr);
    }

    private static String name(Expr.Query query) {
        return query.builtin()
                .name()
                .toLowerCase(Locale.ROOT)
                .replace("on_axis", "xyz".substring(query.axis(), query.axis() + 1));
    }

    private Expr derive(Expr.Query query) {
        int axis = query.axis();
        Expr local = Builtin.LOCAL_INDEX.query();
        Expr lanes = Builtin.SUB_GROUP_SIZE.query();
        return switch (query.builtin()) {
            case RANGE_SIZE_ON_AXIS, GROUP_COUNT_ON_AXIS, GROUP_ON_AXIS, HAS_QUICK_ARITHMETIC -> query;
            case GROUP_SIZE_ON_AXIS, SUB_GROUP_SIZE -> query.builtin().in(options, axis);
            case LOCAL_ON_AXIS -> localOnAxis(query);
            case LOCAL_INDEX -> flat ? query : flatten(Builtin.LOCAL_ON_AXIS, Builtin.GROUP_SIZE_ON_AXIS);
            case ITEM_ON_AXIS ->
                wide(plus(
                        times(coordinate(Builtin.GROUP_ON_AXIS, axis), coordinate(Builtin.GROUP_SIZE_ON_AXIS, axis)),
                        coordinate(Builtin.LOCAL_ON_AXIS, axis)));
            case RANGE_SIZE -> product(Builtin.RANGE_SIZE_ON_AXIS, 0);
            case GROUP_SIZE -> product(Builtin.GROUP_SIZE_ON_AXIS, 0);
            case GROUP_COUNT -> product(Builtin.GROUP_COUNT_ON_AXIS, 0);
            case GROUP_INDEX -> flatten(Builtin.GROUP_ON_AXIS, Builtin.GROUP_COUNT_ON_AXIS);
            case ITEM_INDEX -> itemIndex();
            case IN_RANGE ->
                IntStream.range(0, 3)
                        .mapToObj(each -> Exprs.binary(
                                Op.LESS,
                                coordinate(Builtin.ITEM_ON_AXIS, each),
                                coordinate(Builtin.RANGE_SIZE_ON_AXIS, each)))
                        .reduce(Exprs.TRUE, Exprs::and);
            case SUB_GROUP_COUNT -> Exprs.binary(Op.DIVIDE, plus(Builtin.GROUP_SIZE.query(), lessOne(lanes)), lanes);
            case SUB_GROUP_INDEX -> Exprs.binary(Op.DIVIDE, local, lanes);
            case LANE -> Exprs.binary(Op.AND, local, lessOne(lanes));
        };
    }

    private Expr coordinate(Builtin builtin, int axis) {
        return Exprs.convert(smallRange ? Type.INT : Type.LONG, builtin.on(axis));
    }

    private Expr localOnAxis(Expr.Query query) {
        int axis = query.axis();
        if (Builtin.GROUP_SIZE_ON_AXIS.in(options, axis).equals(Exprs.ofInt(1))) {
            return Exprs.ofInt(0);
        }
        if (!flat) {
            return query;
        }
        Expr rest = Builtin.LOCAL_INDEX.query();
        for (int inner = 0; inner < axis; inner++) {
            rest = Exprs.binary(Op.DIVIDE, rest, Builtin.GROUP_SIZE_ON_AXIS.on(inner));
        }
        // The tests fold away once the rank is known, and spare a one-dimensional launch every division.
        Expr size = Builtin.GROUP_SIZE_ON_AXIS.on(axis);
        Expr outermost = Exprs.binary(Op.EQUAL, product(Builtin.GROUP_SIZE_ON_AXIS, axis + 1), Exprs.ofInt(1));
        return Exprs.select(
                Exprs.binary(Op.EQUAL, size, Exprs.ofInt(1)),
                Exprs.ofInt(0),
                Exprs.select(outermost, rest, Exprs.binary(Op.REMAINDER, rest, size)));
    }

    private Expr itemIndex() {
        Expr point = flatten(Builtin.ITEM_ON_AXIS, Builtin.RANGE_SIZE_ON_AXIS);
        if (!groups) {
            return point;
        }
        Expr rows = times(product(Builtin.RANGE_SIZE_ON_AXIS, 1), wide(product(Builtin.GROUP_SIZE_ON_AXIS, 1)));
        Expr padding = plus(
                Builtin.RANGE_SIZE.query(),
                plus(
                        times(Builtin.GROUP_INDEX.query(), wide(Builtin.GROUP_SIZE.query())),
                        wide(Builtin.LOCAL_INDEX.query())));
        return Exprs.select(Exprs.or(Exprs.binary(Op.EQUAL, rows, ONE), Builtin.IN_RANGE.query()), point, padding);
    }

    private static Expr flatten(Builtin id, Builtin size) {
        return plus(id.on(0), times(size.on(0), plus(id.on(1), times(size.on(1), id.on(2)))));
    }

    private static Expr product(Builtin size, int fromAxis) {
        return IntStream.range(fromAxis, 3).mapToObj(size::on).reduce(Exprs.integer(size.type(), 1), Positions::times);
    }

    private static Expr plus(Expr left, Expr right) {
        return Exprs.binary(Op.ADD_EXACT, left, right);
    }

    private static Expr times(Expr left, Expr right) {
        return Exprs.binary(Op.MULTIPLY_EXACT, left, right);
    }

    private static Expr lessOne(Expr value) {
        return Exprs.binary(Op.SUBTRACT_EXACT, value, Exprs.ofInt(1));
    }

    private static Expr wide(Expr value) {
        return Exprs.convert(Type.LONG, value);
    }
}
