package dev.weft.processor.tile;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Deals each tile out to a square of items, which keep their fragments in private arrays. Elements pass between items
 * through local memory, one slot's slice at a time, so that the largest tiles need only 24 KiB of it.
 */
public class SlicedExpansion extends Expansion {
    /** Of the square, and so the depth of a slice. */
    protected static final int SIDE = Limits.TILE_STEP;

    private static final Expr ITEM = Builtin.LOCAL_ON_AXIS.on(0);
    protected static final Expr X = Emitter.and(ITEM, SIDE - 1);
    private static final Expr Y = Emitter.quotient(ITEM, SIDE);

    private final Memory scratch;
    private final List<Memory> spare = new ArrayList<>();

    public SlicedExpansion(KernelIr kernel) {
        super(
                kernel,
                new Emitter(kernel.origin()),
                new Layout(new Layout.Axis(Y, List.of(), SIDE), new Layout.Axis(X, List.of(), SIDE)));
        int words = Stmts.walk(kernel.body(), Stmt.Tile.class)
                .mapToInt(SlicedExpansion::scratchWords)
                .max()
                .orElse(0);
        scratch = Memory.of("tiles", Memory.Space.LOCAL, Primitive.INT, Exprs.ofLong(words));
        scratch.declareAt(kernel.origin());
    }

    private static int scratchWords(Stmt.Tile tile) {
        return SIDE
                * switch (tile.op()) {
                    case MMA -> tile.type().rows() + tile.type().columns();
                    case TRANSPOSE -> tile.type().rows() + 1;
                    case REDUCE_ROWS -> tile.type().rows();
                    default -> 0;
                };
    }

    /** The whole kernel. 0 leaves the size open. */
    public final KernelIr inSubGroupsOf(int lanes) {
        return inGroupsOf(SIDE * SIDE, lanes, kernel, code.capture(() -> expand(kernel.body())));
    }

    @Override
    protected final Fragment allocate(Variable tile) {
        Type.Tile type = (Type.Tile) tile.type();
        Primitive element = type.element().primitive();
        int slots = layout.slots(type);
        Memory array = spare.stream()
                .filter(each -> each.unit() == element && each.fixedLength() == slots)
                .findFirst()
                .orElseGet(() -> Memory.of(tile.name(), Memory.Space.PRIVATE, element, Exprs.ofLong(slots)));
        spare.remove(array);
        array.declareAt(code.origin());
        return Fragment.inArray(type, layout, array);
    }

    @Override
    protected final void release(Fragment fragment) {
        fragment.array().ifPresent(spare::add);
    }

    @Override
    protected final void repeat(int count, Consumer<Expr> body) {
        code.loop(count, Stmt.Hint.NONE, body);
    }

    private void put(Expr index, Expr value) {
        code.store(
                new Address(scratch, Primitive.INT, index), value.type() == Type.FLOAT ? Exprs.bitcast(value) : value);
    }

    private Expr take(Expr index, Type type) {
        Expr word = new Expr.Load(new Address(scratch, Primitive.INT, index));
        return type == Type.FLOAT ? Exprs.bitcast(word) : word;
    }

    /** All items write to the scratch, and then all read. */
    private void exchange(String operation, Runnable write, Runnable read) {
        write.run();
        code.emit(new Stmt.Barrier(code.origin(), operation, Scope.GROUP));
        read.run();
        code.emit(new Stmt.Barrier(code.origin(), operation, Scope.GROUP));
    }

    @Override
    protected final void transpose(Fragment target, Fragment source) {
        Type.Tile from = source.type();
        Type.Tile to = target.type();
        Expr zero = Exprs.ofInt(0);
        // The odd length keeps a column's elements in different banks.
        int pitch = from.columns() + 1;
        code.loop(
                layout.rows().slots(from.rows()),
                Stmt.Hint.ROLLED,
                slice -> exchange(
                        "transposed",
                        () -> code.when(
                                layout.isOwner(from),
                                () -> eachColumn(
                                        from,
                                        column -> put(
                                                row(from, zero).times(pitch).plus(column(from, column)),
                                                source.get(slice, column)))),
                        () -> eachRow(
                                to,
                                row -> target.set(
                                        code,
                                        row,
                                        slice,
                                        take(column(to, zero).times(pitch).plus(row(to, row)), to.element())))));
    }

    /** In the order that {@code FloatTile.reduceRows} promises. */
    @Override
    protected final void reduceRows(Fragment target, Fragment source, BinaryOperator<Expr> operator) {
        Type.Tile type = source.type();
        exchange(
                "reduceRows",
                () -> code.when(
                        layout.rows().isOwner(type.rows()),
                        () -> eachRow(
                                type,
                                row -> put(
                                        row(type, row).times(SIDE).plus(X),
                                        fold(
                                                layout.columns().slots(type.columns()),
                                                column -> source.get(row, column),
                                                operator)))),
                () -> fill(
                        target,
                        (row, _) -> fold(
                                SIDE, part -> take(row(type, row).times(SIDE).plus(part), type.element()), operator)));
    }

    private Expr fold(int count, UnaryOperator<Expr> element, BinaryOperator<Expr> operator) {
        Expr first = element.apply(Exprs.ofInt(0));
        Variable total = Variable.mutable("total", first.type());
        code.assign(total, first);
        repeat(count - 1, next -> code.assign(total, operator.apply(total.read(), element.apply(next.plus(1)))));
        return total.read();
    }

    @Override
    protected final void multiply(Stmt.Tile product, Fragment target) {
        Variable a = product.tile(1);
        Variable b = product.tile(2);
        Type.Tile factor = fragment(a).type();
        Type.Tile type = target.type();
        int slots = factor.columns() / SIDE;
        int packed = slotsInAWord(factor);
        int right = type.rows() * SIDE;
        code.loop(
                Math.ceilDiv(slots, packed),
                Stmt.Hint.ROLLED,
                slice -> exchange(
                        "mma",
                        () -> {
                            eachRow(
                                    type,
                                    row -> put(
                                            row(type, row).times(SIDE).plus(X),
                                            word(
                                                    slice,
                                                    packed,
                                                    slots,
                                                    k -> packed == 1
                                                            ? fragment(a).get(row, k)
                                                            : bits(a, row, k))));
                            eachColumn(
                                    type,
                                    column -> put(
                                            Y.times(type.columns())
                                                    .plus(column(type, column))
                                                    .plus(right),
                                            word(
                                                    slice,
                                                    packed,
                                                    slots,
                                                    k -> packed == 1
                                                            ? fragment(b).get(k, column)
                                                            : bits(b, k, column))));
                        },
                        () -> multiplySlice(
                                target,
                                factor,
                                (row, k) -> take(row(type, row).times(SIDE).plus(k), Type.INT),
                                (k, column) -> take(
                                        k.times(type.columns())
                                                .plus(column(type, column))
                                                .plus(right),
                                        Type.INT))));
    }

    /** The elements of neighbouring slots along the depth, and zeros past the last. */
    private static Expr word(Expr slice, int packed, int slots, UnaryOperator<Expr> element) {
        if (packed == 1) {
            return element.apply(slice);
        }
        return Emitter.pack(IntStream.range(0, packed)
                .mapToObj(part -> {
                    Expr slot = slice.times(packed).plus(part);
                    Expr exists = slots % packed == 0 ? Exprs.TRUE : slot.is(Op.LESS, slots);
                    return Exprs.select(exists, element.apply(slot), Exprs.ofInt(0));
                })
                .toList());
    }

    /** How many elements of a factor a slice has in each word. With one, it is as it is computed. */
    protected int slotsInAWord(Type.Tile factor) {
        return 1;
    }

    /**
     * Adds the product of two slices.
     *
     * @param left the word for a row's slot, at a depth below {@link #SIDE}
     * @param right the word at a depth, for a column's slot
     */
    protected void multiplySlice(
            Fragment sum, Type.Tile factor, BinaryOperator<Expr> left, BinaryOperator<Expr> right) {
        Type.Tile type = sum.type();
        boolean isReal = type.element() == Type.FLOAT;
        code.loop(
                SIDE,
                Stmt.Hint.ROLLED,
                k -> eachRow(type, row -> {
                    Expr a = code.let("a", isReal ? Exprs.bitcast(left.apply(row, k)) : left.apply(row, k));
                    eachColumn(type, column -> {
                        Expr b = right.apply(k, column);
                        Expr old = sum.get(row, column);
                        sum.set(
                                code,
                                row,
                                column,
                                isReal
                                        ? Exprs.apply(Op.FMA, Type.FLOAT, List.of(a, Exprs.bitcast(b), old))
                                        : Exprs.binary(Op.ADD, old, a.times(b)));
                    });
                }));
    }
}
