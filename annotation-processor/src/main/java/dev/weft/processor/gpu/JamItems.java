package dev.weft.processor.gpu;

import dev.weft.processor.analysis.Formulas;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.TidyControlFlow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Unroll-and-jam over the items of a {@code WorkItem} kernel: a thread runs several, statement by statement. Their loads
 * are then in flight together, merge into vectors, or are made once for all. Items have no order among themselves, so this
 * is right whatever overlaps.
 *
 * <p>A thread at the range's edge, or whose items part at a test of their position, runs them one by one instead.
 */
final class JamItems {
    private final KernelIr kernel;
    private final Origin origin;
    private final int axis;
    private final Expr coordinate;

    /** The conditions, on an item's position, under which it runs {@link #usual}. */
    private final List<Expr> assumed = new ArrayList<>();

    private final List<Stmt> usual;
    private final Jam jam;

    private JamItems(KernelIr kernel, int axis, GpuCosts costs) {
        this.kernel = kernel;
        this.axis = axis;
        origin = kernel.origin();
        coordinate = Builtin.ITEM_ON_AXIS.on(axis);
        List<Stmt> body = assume(kernel.body(), new Formulas(kernel.body()), GpuCosts.weight(kernel.body()));
        usual = TidyControlFlow.apply(new IfConversion(costs, _ -> false).list(body, true));
        jam = new Jam(usual, this::isPosition, Stmt.Atomic.class::isInstance, _ -> true);
    }

    static KernelIr apply(KernelIr kernel, GpuCosts costs) {
        if (kernel.hasGroups()
                || !isPlain(kernel.body())
                || 2 * GpuCosts.weight(kernel.body()) > costs.threadWeight()) {
            return kernel;
        }
        AccessPattern pattern = new AccessPattern(kernel);
        boolean loops = Stmts.has(kernel.body(), Stmt.Loop.class);
        boolean allVectors =
                pattern.all().allMatch(access -> access.stride(0).terms().isEmpty() || pattern.makesVectors(access));
        boolean storesVectors = pattern.all().anyMatch(pattern::makesVectors)
                && pattern.all()
                        .allMatch(access -> !access.writes() || !access.isDense(0) || pattern.makesVectors(access));
        // Along y, neighbouring threads keep their neighbouring items, and nothing need be aligned.
        int axis = AccessPattern.asksForY(kernel) && (loops || !allVectors) ? 1 : 0;
        JamItems pass = new JamItems(kernel, axis, costs);
        boolean isAdjacent = axis == 1 || (storesVectors && !pass.storesApart());
        int count = pass.gains(pattern, loops) ? pass.count(pattern, axis == 0 && isAdjacent && !loops, costs) : 1;
        return count == 1 ? kernel : pass.thread(new Contract.Items(count, axis, loops), isAdjacent);
    }

    /** Items that wait for each other cannot share a thread. A private array, or a loop in two versions, is too much to copy. */
    private static boolean isPlain(List<Stmt> body) {
        return MemoryUse.in(body, Memory.Space.PRIVATE::equals).isEmpty()
                && Stmts.walk(body)
                        .noneMatch(stmt -> stmt instanceof Stmt.Fence
                                || stmt instanceof Stmt.Print
                                || (stmt instanceof Stmt.Loop loop && loop.hint() == Stmt.Hint.ROLLED)
                                || (stmt instanceof Stmt.Atomic atomic
                                        && !atomic.op().isRelaxed()));
    }

    /** Whether each item stores inside a branch of its own, where no vector can be made. */
    private boolean storesApart() {
        return jam.repeated(usual).stream()
                .anyMatch(stmt -> Stmts.walk(List.of(stmt)).count() > 2
                        && !MemoryUse.written(List.of(stmt)).isEmpty());
    }

    private boolean gains(AccessPattern pattern, boolean loops) {
        return loops
                ? jam.sharesLoadsInLoops(usual)
                        && pattern.all().noneMatch(access -> access.isInLoop() && access.isScattered(0))
                : pattern.all().anyMatch(access -> jam.varies(access.address().index()));
    }

    private int count(AccessPattern pattern, boolean isForVectors, GpuCosts costs) {
        boolean streams = isForVectors
                && pattern.all()
                        .allMatch(access -> access.isDense(0)
                                || !jam.varies(access.address().index()));
        int wanted = costs.lanes();
        if (streams) {
            long widest =
                    pattern.all().mapToLong(access -> access.bytes(0)).max().orElseThrow();
            wanted = (int) Math.ceilDiv(Type.Vector.BYTES, widest);
        } else if (Stmts.walk(usual, Stmt.Loop.class).anyMatch(loop -> Stmts.has(loop.body(), Stmt.Loop.class))) {
            // A nest reads its items' data again and again, and the cache must hold that for all of them.
            wanted = 2;
        }
        List<Stmt> repeated = jam.repeated(usual);
        // Neighbours along y load much the same, and narrow elements share a register.
        int registers = GpuCosts.registers(repeated) / (streams || axis == 1 ? 2 : 1);
        return costs.copies(wanted, costs.threadWeight(), GpuCosts.weight(repeated), registers);
    }

    /** Takes the side that does most of the kernel's work, at each test of the position that is not in a loop. */
    private List<Stmt> assume(List<Stmt> body, Formulas formulas, int whole) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.If branch && Stmts.check(stmt).isEmpty()) {
                boolean holds = GpuCosts.weight(branch.then()) >= GpuCosts.weight(branch.otherwise());
                List<Stmt> side = holds ? branch.then() : branch.otherwise();
                Optional<Expr> test = formulas.of(holds ? branch.condition() : Exprs.not(branch.condition()))
                        .filter(formula -> formula.has(this::isPosition) && isLikely(formula, true));
                if (test.isPresent() && 3 * GpuCosts.weight(side) >= whole) {
                    assumed.add(Exprs.speculated(test.get()));
                    result.addAll(assume(side, formulas, whole));
                    continue;
                }
            }
            result.add(stmt);
        }
        return result;
    }

    /** Whether it can have that value for long runs of items: it asks for no single item, and no every other one. */
    private static boolean isLikely(Expr test, boolean value) {
        return switch (test) {
            case Expr.Select select -> select.operands().stream().allMatch(part -> isLikely(part, value));
            case Expr.Apply apply ->
                switch (apply.op()) {
                    case NOT -> isLikely(apply.first(), !value);
                    case REMAINDER, XOR -> false;
                    default ->
                        apply.op() != (value ? Op.EQUAL : Op.NOT_EQUAL)
                                && (apply.op() != Op.AND || apply.type() == Type.BOOLEAN)
                                && apply.operands().stream().allMatch(part -> isLikely(part, value));
                };
            default -> true;
        };
    }

    private boolean isPosition(Expr expr) {
        return expr instanceof Expr.Query && (expr.equals(coordinate) || expr.equals(Builtin.ITEM_INDEX.query()));
    }

    private KernelIr thread(Contract.Items items, boolean isAdjacent) {
        List<Stmt> thread = new ArrayList<>();
        Expr size = Builtin.RANGE_SIZE_ON_AXIS.on(axis).toInt();
        Expr width = Builtin.GROUP_SIZE_ON_AXIS.on(axis);
        Expr spacing = isAdjacent ? Exprs.ofInt(1) : width;
        Expr first = Stmts.define(
                thread,
                origin,
                "first",
                isAdjacent
                        ? coordinate.toInt().times(items.count())
                        : Builtin.GROUP_ON_AXIS
                                .on(axis)
                                .toInt()
                                .times(items.count())
                                .times(width)
                                .plus(Builtin.LOCAL_ON_AXIS.on(axis)));
        // A launch that would leave the device short of threads has one for each item.
        Expr isSingle = items.needThreads()
                ? Builtin.GROUP_COUNT_ON_AXIS.on(axis).toInt().times(width).is(Op.GREATER_OR_EQUAL, size)
                : Exprs.FALSE;
        List<Jam.Lane> lanes = IntStream.range(0, items.count())
                .mapToObj(lane -> jam.lane(expr -> place(expr, first.plus(spacing.times(lane)))))
                .toList();
        Expr last = first.plus(spacing.times(items.count() - 1));
        Expr together = Exprs.and(Exprs.not(isSingle), last.is(Op.LESS, size));
        for (Jam.Lane lane : lanes) {
            together = assumed.stream().map(lane.placement()).reduce(together, Exprs::and);
        }

        Variable item = Variable.mutable("item", Type.INT);
        List<Stmt> single = Stmts.map(
                Stmts.duplicate(kernel.body(), Map.of()),
                stmt -> Stmts.mapOperands(stmt, expr -> place(expr, item.read())));
        single.add(new Stmt.Assign(origin, item, item.read().plus(spacing)));
        List<Stmt> oneByOne = new ArrayList<>(
                List.of(new Stmt.Assign(origin, item, Exprs.select(isSingle, coordinate.toInt(), first))));
        Expr stretch = Exprs.select(isSingle, Exprs.ofInt(1), spacing.times(items.count()));
        Expr end = Stmts.define(
                oneByOne, origin, "end", Exprs.binary(Op.MIN, item.read().plus(stretch), size));
        oneByOne.add(new Stmt.Loop(
                origin, new Label("items"), item.read().is(Op.LESS, end), single, Stmt.Hint.ROLLED, true));

        thread.add(new Stmt.If(origin, together, jam.together(usual, lanes), oneByOne));
        return kernel.under(kernel.contract().inThreadsOf(items)).withBody(thread);
    }

    /** The expression as the item with that coordinate works it out. */
    private Expr place(Expr expr, Expr position) {
        if (expr.equals(Builtin.ITEM_INDEX.query())) {
            return place(Builtin.flatten(Builtin.ITEM_ON_AXIS, Builtin.RANGE_SIZE_ON_AXIS), position);
        }
        return expr.equals(coordinate) ? position.toLong() : expr.mapOperands(operand -> place(operand, position));
    }
}
