package dev.weft.processor.gpu;

import dev.weft.processor.analysis.InductionVariable;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.opt.UnrollLoops;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the passes for a GPU weigh. A weight is about the number of instructions, and a size is in expressions.
 *
 * @param lanes the items, or iterations of an outer loop, that a thread runs together
 * @param threadWeight of all of a thread's items. A heavier one waits for arithmetic, not memory
 * @param shortTrips of a loop that is written out in full
 * @param shortWeight of all its copies
 * @param batchIterations that any other loop runs at a time
 * @param predicatedIterations in a batch that may run past the end
 * @param unpredicatedIterations in a batch of a loop with loads that cannot run past the end
 * @param batchWeight of a batch
 * @param loadRegisters that a thread can fill by loads in flight, and still leave room for enough other threads
 * @param pendingChecks the indices whose checks loads may pass at a time
 * @param branchWeight of a branch that is cheaper to run than to wait for
 * @param versionedWeight of a loop that is worth having twice
 * @param priceOfAMiss what a warp pays for running a batch again, where it earns 1 for any other. In debt it gives up on
 *     quick arithmetic, so data that is full of zeros costs little more than it would have
 * @param splitLength of a private array that becomes registers
 * @param unrolledSize of a loop that is unrolled for such an array, or because it asks to be
 * @param inlinedSize of all the routines that are copied into one function. Those that follow are called
 */
public record GpuCosts(
        int lanes,
        int threadWeight,
        int shortTrips,
        int shortWeight,
        int batchIterations,
        int predicatedIterations,
        int unpredicatedIterations,
        int batchWeight,
        int loadRegisters,
        int pendingChecks,
        int branchWeight,
        int versionedWeight,
        int priceOfAMiss,
        int splitLength,
        int unrolledSize,
        int inlinedSize) {
    public static final GpuCosts H100 =
            new GpuCosts(4, 2000, 32, 1000, 16, 8, 4, 500, 48, 8, 40, 1000, 4, 128, 4000, 20_000);

    /** The library's routines that a GPU has an instruction for. */
    public static final String FROM_HALF = "FloatMethods_float16ToFloat";

    public static final String TO_HALF = "FloatMethods_floatToFloat16";

    private static final int DIVISION = 10;

    public static int weight(List<Stmt> body) {
        return weight(body, new HashMap<>());
    }

    private static int weight(List<Stmt> body, Map<Routine, Integer> routines) {
        long weight =
                Stmts.walk(body).filter(stmt -> !(stmt instanceof Stmt.Assign)).count()
                        + Stmts.expressions(Stmts.without(body, Stmt.Fault.class::isInstance))
                                .mapToLong(expr -> weight(expr, routines))
                                .sum();
        return (int) Math.min(weight, Limits.SIZE);
    }

    /** Most GPUs are slow at {@code double}'s functions, and some emulate them at great length. */
    private static int weight(Expr expr, Map<Routine, Integer> routines) {
        int width = expr.type() == Type.DOUBLE ? 2 : 1;
        return switch (expr) {
            case Expr.Constant _, Expr.Read _, Expr.Query _ -> 0;
            case Expr.Load _, Expr.Select _ -> 1;
            case Expr.Call(Routine routine, List<Expr> _) -> {
                if (!routines.containsKey(routine)) {
                    boolean isFree =
                            routine.isCold() || List.of(FROM_HALF, TO_HALF).contains(routine.name());
                    routines.put(routine, isFree ? 0 : width * width * weight(routine.body(), routines));
                }
                yield 1 + routines.getOrDefault(routine, 0);
            }
            case Expr.Apply apply ->
                switch (apply.op()) {
                    case CONVERT ->
                        apply.type().isInteger() && apply.first().type().isInteger() ? 0 : 1;
                    case DIVIDE, REMAINDER ->
                        apply.type().isInteger() && apply.second() instanceof Expr.Constant ? 3 : width * DIVISION;
                    case SQRT -> width * DIVISION;
                    default -> apply.op().is(Op.Trait.APPROXIMATE) ? (width == 1 ? 4 : 40 * DIVISION) : 1;
                };
        };
    }

    /** How many registers the loads from global memory fill. */
    static int registers(List<Stmt> body) {
        Map<Address, Integer> lanes = new HashMap<>();
        Stmts.visit(body, stmt -> {
            Stmts.visitOperands(stmt, expr -> {
                if (expr instanceof Expr.Load(Address at)) {
                    lanes.put(at, 1);
                }
            });
            if (stmt instanceof Stmt.LoadVector load) {
                lanes.put(load.address(), load.targets().size());
            }
        });
        return lanes.isEmpty()
                ? 0
                : lanes.entrySet().stream()
                        .filter(load -> load.getKey().memory().isGlobal())
                        .mapToInt(load -> load.getValue()
                                * Math.ceilDiv(load.getKey().element().bytes(), Integer.BYTES))
                        .sum();
    }

    /** A loop over the levels of a tree is short, and while it stands the one around it is not run in batches. */
    UnrollLoops.Budget unrolling(Stmt.Loop loop) {
        if (loop.unroll()) {
            return new UnrollLoops.Budget(unrolledSize, unrolledSize);
        }
        // CPU drivers take long over each copy of a barrier.
        return InductionVariable.isGeometric(loop) && !Stmts.has(loop.body(), Stmt.Barrier.class)
                ? new UnrollLoops.Budget(shortTrips, unrolledSize)
                : UnrollLoops.Budget.NONE;
    }

    /** How many iterations of such a body to run at a time. */
    int batch(List<Stmt> body) {
        return copies(batchIterations, batchWeight, weight(body), registers(body));
    }

    /** The greatest power of two, up to {@code most}, for which so many copies of some code are within bounds. */
    int copies(int most, int allowed, int weight, int registers) {
        int fit = Math.min(allowed / Math.max(1, weight), loadRegisters / Math.max(1, registers));
        return Integer.highestOneBit(Math.clamp(fit, 1, most));
    }
}
