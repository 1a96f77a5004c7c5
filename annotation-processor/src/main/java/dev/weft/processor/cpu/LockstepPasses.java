package dev.weft.processor.cpu;

import dev.weft.processor.analysis.CountedLoop;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.legalize.FaultPolling;
import dev.weft.processor.legalize.LinkLibrary;
import dev.weft.processor.legalize.Positions;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.opt.HoistInvariants;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.opt.ReduceDivision;
import dev.weft.processor.opt.UnrollLoops;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The table for a target on which a <i>strip</i> of items runs in lockstep: a group, or some neighbours in a row of a
 * {@code WorkItem} kernel. The local index counts within the strip. A kernel that cannot run so is left with no body.
 */
public final class LockstepPasses {
    /** Whether the range is known to have no padding. The run time folds it. */
    public static final Routine WHOLE_GROUPS = Routine.intrinsic("whole_groups", Type.BOOLEAN);

    private LockstepPasses() {}

    public static PassTable lowering(CpuCosts costs) {
        UnrollLoops.Budget unrolling = new UnrollLoops.Budget(costs.splitLength(), costs.unrolledSize());
        return PassTable.of(
                Pass.required("link-library", kernel -> LinkLibrary.apply(kernel, LockstepPasses::isJdks)),
                Pass.required("admit-to-lanes", Pass.ofBody(body -> admits(body, costs) ? body : List.of()))
                        .after("link-library", "functions count towards the size"),
                Pass.required("outline-faults", OutlineFaults::apply),
                Pass.required("inline-calls", Pass.ofBody(InlineCalls::apply))
                        .after("outline-faults", "what only a report calls is cold"),
                Pass.required("exchange-through-memory", Pass.ofBody(SerializeOperations::inLockstep)),
                Optimiser.TIDY,
                Pass.optional("divide-by-shifts", ReduceDivision::toShifts),
                Optimiser.splitPrivateArrays(unrolling)
                        .after("exchange-through-memory", "that takes vector accesses apart"),
                Pass.optional("unroll-loops", Pass.ofBody(body -> UnrollLoops.apply(body, _ -> unrolling))),
                Optimiser.TIDY,
                Pass.optional("narrow-indices", Pass.ofBody(LockstepPasses::narrowIndices)),
                Pass.optional("hoist-invariants", kernel -> HoistInvariants.apply(kernel, costs.hoistedLoads()))
                        .after("narrow-indices", "a vector has half as many longs as ints"),
                Pass.required("define-positions", LockstepPasses::definePositions)
                        .after("divide-by-shifts", "that knows the ranges of positions"),
                Pass.required("predicate", Pass.ofBody(body -> Predication.apply(body, costs)))
                        .after("define-positions", "only the local index may vary"),
                Pass.optional("fuse-iterations", Pass.ofBody(body -> fuseIterations(body, costs)))
                        .after("predicate", "that leaves only uniform loops counted, and makes their bodies straight"));
    }

    /** Those that the generated Java leaves to the JDK. A kernel's items must get the same bits by either route. */
    private static boolean isJdks(Expr.Apply apply) {
        return apply.op() == Op.REMAINDER
                || (apply.type() == Type.DOUBLE && apply.op() != Op.ERF && apply.op() != Op.ERFC);
    }

    private static boolean admits(List<Stmt> body, CpuCosts costs) {
        return Stmts.walk(body).allMatch(LockstepPasses::admits)
                && Stmts.walk(body).flatMap(Stmts::addresses).allMatch(LockstepPasses::admits)
                && InlineCalls.size(body) <= costs.lockstepSize();
    }

    /** An item that waits for another would hold that one up. Prints would be interleaved, which is harder to read. */
    private static boolean admits(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Loop loop -> !FaultPolling.mayWait(loop);
            case Stmt.Atomic atomic ->
                atomic.op().isRelaxed()
                        && atomic.address().element()
                                == atomic.address().memory().unit()
                        && atomic.address().element().bytes() >= Integer.BYTES;
            case Stmt.Fence _, Stmt.Print _, Stmt.Intrinsic _ -> false;
            default -> true;
        };
    }

    /** Private arrays are interleaved by elements, and a Java array can only be cut into its own elements or joined from bytes. */
    private static boolean admits(Address at) {
        Memory memory = at.memory();
        return memory.holdsRecords()
                ? memory.space() != Memory.Space.PRIVATE
                : !at.isReinterpreted()
                        || memory.unit() == Primitive.BYTE
                        || (at.element().bytes() == memory.elementBytes() && memory.elementBytes() >= Integer.BYTES);
    }

    /** A Java array takes only the low half of an index, so that is all that need be worked out. */
    private static List<Stmt> narrowIndices(List<Stmt> body) {
        return Stmts.mapAddresses(body, at -> at.at(Exprs.truncated(at.index())));
    }

    private static KernelIr definePositions(KernelIr kernel) {
        if (kernel.body().isEmpty()) {
            return kernel;
        }
        List<Stmt> body = kernel.hasGroups() ? Stmts.map(kernel.body(), LockstepPasses::sparePadding) : kernel.body();
        return kernel.withBody(Stmts.map(
                Positions.serial(kernel).define(kernel.origin(), body),
                stmt -> Stmts.mapOperands(stmt, operand -> inStrip(operand, kernel, Builtin.LOCAL_INDEX.query()))));
    }

    /** Where there is no padding, neighbouring items have neighbouring indices. */
    private static Stmt sparePadding(Stmt stmt) {
        Map<Expr, Expr> unpadded = Map.of(
                Builtin.IN_RANGE.query(),
                Exprs.TRUE,
                Builtin.ITEM_INDEX.query(),
                Builtin.flatten(Builtin.ITEM_ON_AXIS, Builtin.RANGE_SIZE_ON_AXIS));
        return Stmts.mapOperands(
                stmt,
                operand -> replaceQueries(
                        operand,
                        query -> Exprs.select(WHOLE_GROUPS.call(), unpadded.getOrDefault(query, query), query)));
    }

    /** Takes serial positions, in which a {@code WorkItem} is a group. Its strip has the x of the first. */
    static Expr inStrip(Expr position, KernelIr kernel, Expr localIndex) {
        Expr x = Builtin.GROUP_ON_AXIS.on(0);
        return replaceQueries(
                position,
                query -> query.equals(Builtin.LOCAL_INDEX.query())
                        ? localIndex
                        : query.equals(x) && !kernel.hasGroups() ? x.plus(localIndex.toLong()) : query);
    }

    /** Unlike {@link Expr#rewrite}, this never meets its own results. */
    private static Expr replaceQueries(Expr expr, UnaryOperator<Expr> rule) {
        return expr instanceof Expr.Query
                ? rule.apply(expr)
                : expr.mapOperands(operand -> replaceQueries(operand, rule));
    }

    /** Between two iterations, a strip's variables go through memory. Within a batch they stay in registers. */
    private static List<Stmt> fuseIterations(List<Stmt> body, CpuCosts costs) {
        return Stmts.rewrite(body, stmt -> {
            if (!(stmt instanceof Stmt.Loop loop) || !loop.body().stream().allMatch(LockstepPasses::isStraight)) {
                return List.of(stmt);
            }
            int copies = costs.fusedIterations(loop.body());
            return CountedLoop.of(loop)
                    .filter(_ -> copies > 1)
                    .map(counted -> List.of(
                            counted.rolled(new Label("batches"), counted.hasRoomFor(copies), counted.batch(copies)),
                            stmt))
                    .orElse(List.of(stmt));
        });
    }

    private static boolean isStraight(Stmt stmt) {
        return stmt instanceof Stmt.If branch
                ? effectOf(branch).isPresent()
                : Stmts.bodies(stmt).isEmpty() && !(stmt instanceof Stmt.Barrier);
    }

    /** What a statement of the output does for the items in a mask, if it is just that. */
    public static Optional<Stmt> effectOf(Stmt.If branch) {
        return branch.otherwise().isEmpty() && branch.then().size() == 1
                ? Optional.of(branch.then().getFirst()).filter(Predication::isEffect)
                : Optional.empty();
    }
}
