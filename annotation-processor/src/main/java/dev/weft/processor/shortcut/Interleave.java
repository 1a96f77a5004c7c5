package dev.weft.processor.shortcut;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.pass.Optimiser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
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
    /** The best of 2, 4 and 8 on an H100, for a five-point stencil. */
    static final int ITEMS = 4;

    /** In expressions. A longer kernel waits for arithmetic, not memory. */
    private static final int LARGEST = 300;

    /** An item that stores more, or 16 bytes at once, keeps memory busy by itself, and holding it all takes registers. */
    private static final int MOST_STORES = 2;

    /** Enough for a seven-point stencil with a weight on each point. */
    private static final int MOST_DOUBLE_OPERATIONS = 16;

    private final Origin origin;
    private final List<Stmt> body;
    private final Row row = new Row();
    private final List<HeldWrite> held = new ArrayList<>();

    private Interleave(KernelIr kernel) {
        origin = kernel.origin();
        body = kernel.body();
    }

    static boolean appliesTo(KernelIr kernel) {
        List<Stmt> withHelpers =
                Routine.calledBy(kernel.body()).stream().map(Routine::body).reduce(kernel.body(), Stmts::concat);
        long stores =
                Stmts.walk(kernel.body()).filter(Interleave::isGlobalStore).count();
        return !kernel.signature().groups()
                && stores > 0
                && stores <= MOST_STORES
                && Stmts.walk(withHelpers).allMatch(Interleave::isPlain)
                && Stmts.expressions(withHelpers).count() <= LARGEST
                && Stmts.expressions(kernel.body()).anyMatch(Row.POSITIONS::contains)
                && isLightInDoubles(withHelpers);
    }

    /** Most GPUs are slow at them. Where they are emulated, a driver takes minutes to build four copies of a sine. */
    private static boolean isLightInDoubles(List<Stmt> body) {
        List<Op> operations = Stmts.expressions(body)
                .flatMap(expr -> expr instanceof Expr.Apply apply && apply.type() == Type.DOUBLE
                        ? Stream.of(apply.op())
                        : Stream.empty())
                .toList();
        return operations.size() <= MOST_DOUBLE_OPERATIONS
                && operations.stream().noneMatch(Op::isApproximate);
    }

    private static boolean isPlain(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Loop _, Stmt.Atomic _, Stmt.Fence _, Stmt.Print _, Stmt.LoadVector _, Stmt.StoreVector _ -> false;
            default -> true;
        };
    }

    /** In the result, an item's x coordinate numbers the threads. */
    static List<Stmt> apply(KernelIr kernel) {
        return new Interleave(kernel).thread();
    }

    private List<Stmt> thread() {
        List<Stmt> thread = new ArrayList<>(List.of(row.find(origin)));
        thread.addAll(Repeat.unrolled(origin, "lane", ITEMS, this::item));
        thread.addAll(HeldWrite.make(origin, "lane", ITEMS, held));
        return Optimiser.clean(thread);
    }

    private List<Stmt> item(Expr lane) {
        Expr group = Exprs.convert(Type.INT, Builtin.GROUP_ON_AXIS.on(0));
        // The thread's group runs ITEMS stretches of the row, each as wide as itself.
        Expr stretch = Exprs.binary(Op.ADD_EXACT, Exprs.binary(Op.MULTIPLY_EXACT, group, Exprs.ofInt(ITEMS)), lane);
        Expr offset = Exprs.binary(Op.MULTIPLY_EXACT, stretch, Builtin.GROUP_SIZE_ON_AXIS.on(0));
        Variable x = new Variable("lane_x", Type.INT, Variable.Kind.VALUE);
        List<Stmt> holding = holdLastStores(row.at(Exprs.convert(Type.LONG, x.read()), body), lane);

        List<Stmt> item = new ArrayList<>();
        held.forEach(store -> item.addAll(store.cancel(lane)));
        item.add(new Stmt.Assign(origin, x, Exprs.binary(Op.ADD_EXACT, offset, Builtin.LOCAL_ON_AXIS.on(0))));
        Expr inRow = Exprs.binary(Op.LESS, x.read(), Exprs.convert(Type.INT, Row.LENGTH));
        item.add(new Stmt.If(origin, inRow, holding, List.of()));
        return Flatten.apply(item, lane);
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
            held.add(new HeldWrite(stmt, ITEMS));
            return held.getLast().takeDown(lane);
        });
    }

    private static boolean isGlobalStore(Stmt stmt) {
        return stmt instanceof Stmt.Store store && store.address().memory().isGlobal();
    }
}
