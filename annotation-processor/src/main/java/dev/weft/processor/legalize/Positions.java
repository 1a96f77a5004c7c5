package dev.weft.processor.legalize;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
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

    /** Intel's CPU compiler takes up to half a second over each copy of the index's arithmetic. */
    private static final int MOST_REPORTS_DEFERRED = 12;

    /** As a driver gives them. */
    public static Positions onDriver(KernelIr kernel) {
        return new Positions(kernel.options(), kernel.hasGroups(), kernel.abi().hasFlatGroups(), kernel.isTwin());
    }

    /** Where one thread runs a whole group, and a {@code WorkItem} is a group of its own. */
    public static Positions serial(KernelIr kernel) {
        Signature.Options options = kernel.options();
        Signature.Options single =
                new Signature.Options(List.of(1, 1, 1), options.subGroupSize(), options.checked(), options.fastMath());
        return new Positions(kernel.hasGroups() ? options : single, kernel.hasGroups(), true, false);
    }

    /** Starts a {@code WorkItem} kernel, which drivers run in whole groups, by sending the padding home. */
    public static KernelIr guardRange(KernelIr kernel) {
        Label end = new Label("end");
        Stmt guard =
                Stmts.when(kernel.origin(), Exprs.not(Builtin.IN_RANGE.query()), new Stmt.Exit(kernel.origin(), end));
        return kernel.withBody(
                List.of(new Stmt.Block(kernel.origin(), end, Stmts.concat(List.of(guard), kernel.body()))));
    }

    /** Works out a faulting item's index only when it faults: in a group kernel that costs more than a few checks. */
    public static KernelIr deferReports(KernelIr kernel) {
        if (Stmts.walk(kernel.body(), Stmt.Fault.class).count() > MOST_REPORTS_DEFERRED) {
            return kernel;
        }
        Stmt answer = new Stmt.Return(kernel.origin(), Builtin.ITEM_INDEX.query());
        Expr index = new Routine(
                        "Item_index",
                        Routine.Kind.LIBRARY,
                        List.of(),
                        onDriver(kernel).define(kernel.origin(), List.of(answer)),
                        Type.LONG)
                .call();
        return kernel.withBody(Stmts.map(
                kernel.body(),
                stmt -> stmt instanceof Stmt.Fault s && s.item().equals(Builtin.ITEM_INDEX.query())
                        ? new Stmt.Fault(s.origin(), s.site(), index, s.value(), s.limit(), s.resumes())
                        : stmt));
    }

    public KernelIr define(KernelIr kernel) {
        return kernel.withBody(define(kernel.origin(), kernel.body()));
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
            case RANGE_SIZE_ON_AXIS, GROUP_COUNT_ON_AXIS, GROUP_ON_AXIS, FAULT_SLOT, PRINT_CAPACITY -> query;
            case GROUP_SIZE_ON_AXIS, SUB_GROUP_SIZE -> query.builtin().in(options, axis);
            case LOCAL_ON_AXIS -> localOnAxis(query);
            case LOCAL_INDEX -> flat ? query : Builtin.flatten(Builtin.LOCAL_ON_AXIS, Builtin.GROUP_SIZE_ON_AXIS);
            case ITEM_ON_AXIS ->
                coordinate(Builtin.GROUP_ON_AXIS, axis)
                        .times(coordinate(Builtin.GROUP_SIZE_ON_AXIS, axis))
                        .plus(coordinate(Builtin.LOCAL_ON_AXIS, axis))
                        .toLong();
            case RANGE_SIZE -> product(Builtin.RANGE_SIZE_ON_AXIS, 0);
            case GROUP_SIZE -> product(Builtin.GROUP_SIZE_ON_AXIS, 0);
            case GROUP_COUNT -> product(Builtin.GROUP_COUNT_ON_AXIS, 0);
            case GROUP_INDEX -> Builtin.flatten(Builtin.GROUP_ON_AXIS, Builtin.GROUP_COUNT_ON_AXIS);
            case ITEM_INDEX -> itemIndex();
            case IN_RANGE ->
                IntStream.range(0, 3)
                        .mapToObj(each -> coordinate(Builtin.ITEM_ON_AXIS, each)
                                .is(Op.LESS, coordinate(Builtin.RANGE_SIZE_ON_AXIS, each)))
                        .reduce(Exprs.TRUE, Exprs::and);
            case SUB_GROUP_COUNT ->
                Exprs.binary(Op.DIVIDE, Builtin.GROUP_SIZE.query().plus(lessOne(lanes)), lanes);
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
        Expr outermost = product(Builtin.GROUP_SIZE_ON_AXIS, axis + 1).is(Op.EQUAL, 1);
        return Exprs.select(
                size.is(Op.EQUAL, 1),
                Exprs.ofInt(0),
                Exprs.select(outermost, rest, Exprs.binary(Op.REMAINDER, rest, size)));
    }

    private Expr itemIndex() {
        Expr point = Builtin.flatten(Builtin.ITEM_ON_AXIS, Builtin.RANGE_SIZE_ON_AXIS);
        if (!groups) {
            return point;
        }
        Expr rows = product(Builtin.RANGE_SIZE_ON_AXIS, 1)
                .times(product(Builtin.GROUP_SIZE_ON_AXIS, 1).toLong());
        Expr padding = Builtin.RANGE_SIZE
                .query()
                .plus(Builtin.GROUP_INDEX
                        .query()
                        .times(Builtin.GROUP_SIZE.query().toLong())
                        .plus(Builtin.LOCAL_INDEX.query().toLong()));
        return Exprs.select(Exprs.or(rows.is(Op.EQUAL, 1), Builtin.IN_RANGE.query()), point, padding);
    }

    private static Expr product(Builtin size, int fromAxis) {
        return IntStream.range(fromAxis, 3).mapToObj(size::on).reduce(Exprs.integer(size.type(), 1), Expr::times);
    }

    private static Expr lessOne(Expr value) {
        return value.minus(Exprs.ofInt(1));
    }
}
