package dev.weft.processor.gpu;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives each thread of a short {@code WorkItem} kernel several items, and holds their last stores back until all have
 * loaded. One item a thread leaves a GPU with too few loads in flight to use its memory's speed. Items have no order
 * among themselves, so this is right whatever overlaps.
 *
 * <p>A thread's items are a group's width apart, so that neighbouring threads still run neighbouring items.
 */
final class Interleave {

    private final Origin origin;
    private final int items;
    private final List<Stmt> body;
    private final Row row = new Row();
    private final List<DeferredStore> held = new ArrayList<>();

    private Interleave(KernelIr kernel, int items) {
        this.items = items;
        origin = kernel.origin();
        body = kernel.body();
    }

    static Optional<KernelIr> apply(KernelIr kernel, GpuCosts costs) {
        int items = costs.interleavedItems();
        return gains(kernel, costs)
                ? Optional.of(kernel.under(kernel.contract().inThreadsOf(new Contract.Items(items, 0, false)))
                        .withBody(new Interleave(kernel, items).thread()))
                : Optional.empty();
    }

    /** An item that stores 16 bytes at once keeps memory busy by itself. */
    private static boolean gains(KernelIr kernel, GpuCosts costs) {
        List<Stmt> withHelpers = Routine.calledBy(kernel.body()).stream()
                .filter(routine -> !routine.isOpaque())
                .map(Routine::body)
                .reduce(kernel.body(), Stmts::concat);
        long stores =
                Stmts.walk(kernel.body()).filter(Interleave::isGlobalStore).count();
        return !kernel.hasGroups()
                && stores > 0
                && stores <= costs.interleavedStores()
                && Stmts.walk(withHelpers).allMatch(Interleave::isPlain)
                && Stmts.size(withHelpers) <= costs.interleavedSize()
                && Stmts.expressions(kernel.body()).anyMatch(Row.POSITIONS::contains)
                && isLightInDoubles(withHelpers, costs.interleavedDoubles());
    }

    /** Most GPUs are slow at them. Where they are emulated, a driver takes minutes to build four copies of a sine. */
    private static boolean isLightInDoubles(List<Stmt> body, int most) {
        List<Op> operations = Stmts.expressions(body)
                .flatMap(expr -> expr instanceof Expr.Apply apply && apply.type() == Type.DOUBLE
                        ? Stream.of(apply.op())
                        : Stream.empty())
                .toList();
        return operations.size() <= most
                && Routine.calledBy(body).stream()
                        .noneMatch(routine -> routine.isOpaque()
                                && routine.result() == Type.DOUBLE
                                && Stmts.size(routine.body()) > most)
                && operations.stream().noneMatch(op -> op.is(Op.Trait.APPROXIMATE));
    }

    private static boolean isPlain(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Loop _, Stmt.Atomic _, Stmt.Fence _, Stmt.Print _, Stmt.LoadVector _, Stmt.StoreVector _ -> false;
            default -> true;
        };
    }

    private List<Stmt> thread() {
        List<Stmt> thread = new ArrayList<>(List.of(row.find(origin)));
        thread.addAll(Stmts.repeat(origin, "lane", items, Stmt.Hint.UNROLL, this::item));
        thread.addAll(DeferredStore.make(origin, "lane", items, held));
        return thread;
    }

    private List<Stmt> item(Expr lane) {
        Expr group = Builtin.GROUP_ON_AXIS.on(0).toInt();
        // The thread's group runs several stretches of the row, each as wide as itself.
        Expr stretch = group.times(items).plus(lane);
        Expr offset = stretch.times(Builtin.GROUP_SIZE_ON_AXIS.on(0));
        Variable x = Variable.value("lane_x", Type.INT);
        List<Stmt> holding = holdLastStores(row.at(x.read().toLong(), body), lane);

        List<Stmt> item = new ArrayList<>();
        held.forEach(store -> item.addAll(store.cancel(lane)));
        item.add(new Stmt.Assign(origin, x, offset.plus(Builtin.LOCAL_ON_AXIS.on(0))));
        Expr inRow = x.read().is(Op.LESS, Row.LENGTH.toInt());
        item.add(new Stmt.If(origin, inRow, holding, List.of()));
        return IfConversion.apply(item, lane);
    }

    /** A store that a load follows stays, since the item may be reading what it stored. With no load, all stay. */
    private List<Stmt> holdLastStores(List<Stmt> statements, Expr lane) {
        List<Stmt> inOrder = Stmts.walk(statements).toList();
        int lastLoad = IntStream.range(0, inOrder.size())
                .filter(i -> MemoryUse.read(inOrder.get(i)).anyMatch(Memory::isGlobal))
                .max()
                .orElse(inOrder.size());
        Set<Stmt> last = Collections.newSetFromMap(new IdentityHashMap<>());
        last.addAll(inOrder.subList(lastLoad, inOrder.size()));
        return Stmts.rewrite(statements, stmt -> {
            if (!last.contains(stmt) || !isGlobalStore(stmt)) {
                return List.of(stmt);
            }
            held.add(new DeferredStore(stmt, items));
            return held.getLast().takeDown(lane);
        });
    }

    private static boolean isGlobalStore(Stmt stmt) {
        return stmt instanceof Stmt.Store store && store.address().memory().isGlobal();
    }
}
