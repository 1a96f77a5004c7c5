package dev.weft.processor.gpu;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives each thread of an {@link Elementwise} kernel several neighbouring items, so that it moves 16 bytes at a time.
 * The thread loads their elements into private arrays, runs the kernel on those for each item, and stores them back.
 *
 * <p>A row's last thread, and all its threads if it is misaligned in an array, move single elements instead. Lanes past
 * the row's end repeat its last item, and so store what that item does.
 */
final class Vectorize {

    private final KernelIr kernel;
    private final Elementwise arrays;
    private final Origin origin;
    private final int items;
    private final Map<Memory, Memory> lanes = new HashMap<>();
    private final Row row = new Row();
    private final Variable first = Variable.value("first", Type.LONG);
    private final Variable whole = Variable.value("whole", Type.BOOLEAN);

    private Vectorize(KernelIr kernel, Elementwise arrays) {
        this.kernel = kernel;
        this.arrays = arrays;
        origin = kernel.origin();
        items = arrays.all().stream().mapToInt(Vectorize::perVector).max().orElseThrow();
        for (Memory array : arrays.all()) {
            lanes.put(
                    array, Memory.of(array.name() + "_lanes", Memory.Space.PRIVATE, array.unit(), Exprs.ofLong(items)));
        }
    }

    static Optional<KernelIr> apply(KernelIr kernel, GpuCosts costs) {
        return Elementwise.of(kernel, costs.vectorizedSize()).map(arrays -> {
            Vectorize pass = new Vectorize(kernel, arrays);
            return kernel.under(kernel.contract()
                            .inThreadsOf(new Contract.Items(pass.items, 0, false))
                            .given(new Overlap(!arrays.toleratesAliases(), Set.of())))
                    .withBody(pass.thread());
        });
    }

    private List<Stmt> thread() {
        List<Stmt> thread = new ArrayList<>(List.of(new Stmt.Assign(origin, whole, isWhole())));
        thread.add(move(
                arrays.loaded(), this::loadVector, (array, lane) -> copy(element(array, lane), lane(array, lane))));
        thread.addAll(Stmts.repeat(origin, "lane", items, Stmt.Hint.UNROLL, this::item));
        thread.add(move(
                arrays.stored(), this::storeVector, (array, lane) -> copy(lane(array, lane), element(array, lane))));
        return List.of(
                row.find(origin),
                new Stmt.Assign(origin, first, Builtin.ITEM_ON_AXIS.on(0).times(items)),
                new Stmt.If(origin, first.read().is(Op.LESS, Row.LENGTH), thread, List.of()));
    }

    private Expr isWhole() {
        Expr misalignment = kernel.arrays().stream()
                .filter(array -> lanes.containsKey(array.memory()))
                .map(array -> Exprs.binary(
                        Op.AND,
                        array.offset().read().plus(position(array.memory(), Exprs.ofLong(0))),
                        Exprs.ofLong(perVector(array.memory()) - 1)))
                .reduce(Exprs.ofLong(0), (a, b) -> Exprs.binary(Op.OR, a, b));
        return Exprs.and(first.read().plus(items).is(Op.LESS_OR_EQUAL, Row.LENGTH), misalignment.is(Op.EQUAL, 0));
    }

    /** Moves what starts at a lane between an array and its lanes. */
    private interface Mover {
        List<Stmt> move(Memory array, int lane);
    }

    private Stmt move(List<Memory> moved, Mover vector, Mover single) {
        List<Stmt> vectors = new ArrayList<>();
        List<Stmt> singles = new ArrayList<>();
        for (Memory array : moved) {
            for (int lane = 0; lane < items; lane++) {
                vectors.addAll(lane % perVector(array) == 0 ? vector.move(array, lane) : List.of());
                singles.addAll(single.move(array, lane));
            }
        }
        return new Stmt.If(origin, whole.read(), vectors, singles);
    }

    private List<Stmt> loadVector(Memory array, int start) {
        List<Variable> parts = Stream.generate(() -> Variable.value(array.name() + "_part", Type.of(array.unit())))
                .limit(perVector(array))
                .toList();
        List<Stmt> result = new ArrayList<>(List.of(new Stmt.LoadVector(origin, parts, vector(array, start))));
        for (int i = 0; i < parts.size(); i++) {
            result.add(
                    new Stmt.Store(origin, lane(array, start + i), parts.get(i).read()));
        }
        return result;
    }

    private List<Stmt> storeVector(Memory array, int start) {
        List<Expr> parts = IntStream.range(start, start + perVector(array))
                .<Expr>mapToObj(lane -> new Expr.Load(lane(array, lane)))
                .toList();
        return List.of(new Stmt.StoreVector(origin, vector(array, start), parts));
    }

    private List<Stmt> copy(Address from, Address to) {
        return List.of(new Stmt.Store(origin, to, new Expr.Load(from)));
    }

    private List<Stmt> item(Expr lane) {
        return row.at(
                x(lane),
                Stmts.mapAddresses(
                        kernel.body(),
                        at -> lanes.containsKey(at.memory())
                                ? lane(at.memory(), 0).at(lane)
                                : at));
    }

    private Expr x(Expr lane) {
        return Exprs.binary(Op.MIN, first.read().plus(lane.toLong()), Row.LENGTH.minus(Exprs.ofLong(1)));
    }

    private Expr position(Memory array, Expr x) {
        return row.position(arrays.positions().getOrDefault(array, x), x);
    }

    private Address element(Memory array, int lane) {
        return new Address(array, array.unit(), position(array, x(Exprs.ofInt(lane))));
    }

    private Address vector(Memory array, int lane) {
        return new Address(array, array.unit(), position(array, first.read())).plus(lane);
    }

    private Address lane(Memory array, int lane) {
        return new Address(lanes.getOrDefault(array, array), array.unit(), Exprs.ofInt(lane));
    }

    private static int perVector(Memory array) {
        return new Type.Vector(array.unit()).lanes();
    }
}
