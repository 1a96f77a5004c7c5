package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.CountedLoop;
import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Runs several iterations of an outer loop through its inner loops together, where those load the same elements each
 * time. What follows the inner loops, and may depend on earlier iterations, is still done for one after another.
 */
final class JamLoops {
    private final KernelIr kernel;
    private final GpuCosts costs;
    private final Predicate<Stmt> steers;
    private final Declarations declarations;

    private JamLoops(KernelIr kernel, GpuCosts costs) {
        this.kernel = kernel;
        this.costs = costs;
        steers = BarrierSlice.steering(kernel);
        declarations = new Declarations(kernel.body(), _ -> true);
    }

    static KernelIr apply(KernelIr kernel, GpuCosts costs) {
        return Stmts.walk(kernel.body(), Stmt.Loop.class).anyMatch(loop -> Stmts.has(loop.body(), Stmt.Loop.class))
                ? kernel.withBody(new JamLoops(kernel, costs).list(kernel.body()))
                : kernel;
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            Optional<List<Stmt>> jammed =
                    stmt instanceof Stmt.Loop loop && loop.hint() == Stmt.Hint.NONE && !steers.test(loop)
                            ? CountedLoop.of(loop).flatMap(this::jam)
                            : Optional.empty();
            result.addAll(jammed.orElseGet(() -> List.of(Stmts.mapBodies(stmt, this::list))));
        }
        return result;
    }

    private Optional<List<Stmt>> jam(CountedLoop loop) {
        List<Stmt> work = loop.work();
        int split = work.size();
        while (split > 0 && !Stmts.has(work.subList(split - 1, split), Stmt.Loop.class)) {
            split--;
        }
        List<Stmt> ahead = work.subList(0, split);
        List<Stmt> rest = work.subList(split, work.size());
        if (ahead.isEmpty() || !isIndependent(ahead, work)) {
            return Optional.empty();
        }
        Expr counter = loop.counter().read();
        Set<Stmt> inOrder = Collections.newSetFromMap(new IdentityHashMap<>());
        inOrder.addAll(rest);
        Jam jam = new Jam(work, counter::equals, inOrder::contains, declarations.within(work)::contains);
        List<Stmt> repeated = jam.repeated(ahead);
        int count = costs.copies(
                costs.lanes(), costs.batchWeight(), GpuCosts.weight(repeated), GpuCosts.registers(repeated));
        if (count == 1 || !jam.sharesLoadsInLoops(ahead)) {
            return Optional.empty();
        }
        List<Jam.Lane> lanes = IntStream.range(0, count)
                .mapToObj(lane -> jam.lane(
                        expr -> expr.substitute(read -> read.equals(loop.counter()) ? loop.after(lane) : read.read())))
                .toList();
        Origin origin = loop.loop().origin();
        List<Stmt> batch = jam.together(ahead, lanes);
        lanes.forEach(lane -> batch.addAll(lane.of(rest)));
        batch.add(new Stmt.Assign(origin, loop.counter(), loop.after(count)));
        return Optional.of(Stmts.concat(
                List.of(loop.rolled(new Label("batches"), loop.hasRoomFor(count), batch)),
                Stmts.duplicate(List.of(loop.loop().withHint(Stmt.Hint.ROLLED)), Map.of())));
    }

    /** Whether the statements have no effect, cannot fault, and depend on nothing that an earlier iteration does. */
    private boolean isIndependent(List<Stmt> ahead, List<Stmt> work) {
        Set<Variable> carried = declarations.carriedBy(work);
        Set<Memory> written = MemoryUse.written(work);
        return Stmts.walk(work)
                        .noneMatch(stmt -> stmt instanceof Stmt.Fence
                                || (stmt instanceof Stmt.Atomic && !Stmts.isPlainWrite(stmt)))
                && Stmts.walk(ahead)
                        .allMatch(stmt -> (stmt instanceof Stmt.Assign
                                        || stmt instanceof Stmt.LoadVector
                                        || stmt instanceof Stmt.If
                                        || (stmt instanceof Stmt.Loop inner
                                                && !Stmts.has(inner.body(), Stmt.Loop.class)))
                                && Declarations.mentionedBy(stmt).noneMatch(carried::contains))
                && MemoryUse.read(ahead).stream()
                        .noneMatch(read -> written.stream()
                                .anyMatch(other -> kernel.contract().overlap().mayShare(read, other)));
    }
}
