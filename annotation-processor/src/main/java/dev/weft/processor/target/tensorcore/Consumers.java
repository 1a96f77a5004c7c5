package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Expansion;
import dev.weft.processor.tile.Fragment;
import dev.weft.processor.tile.Layout;
import dev.weft.processor.tile.TileUse;
import dev.weft.processor.tile.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The warps that hold tiles in registers. Each generation of tensor cores adds its own product. */
abstract class Consumers extends Expansion {
    /** That hold the columns of one row. */
    private static final int QUAD = 4;

    final Group group;
    final Ptx ptx;

    private final Set<Variable> rightFactors;
    private final Set<Variable> onlyFactors;
    private final Map<Variable, Factor> streamed = new HashMap<>();

    /** For a narrowed tile, what it was made from. One instruction rounds two of those and packs them. */
    private final Map<Variable, Fragment> unrounded = new HashMap<>();

    Consumers(KernelIr kernel, Group group) {
        super(kernel, group.ptx.code(), group.warps.layout(group.warp, group.lane));
        this.group = group;
        ptx = group.ptx;
        rightFactors = TileUse.factors(kernel.body(), 2);
        onlyFactors =
                TileUse.streamed(kernel.body()).stream().map(Stmt.Tile::result).collect(Collectors.toSet());
    }

    /** Where a product finds its left factor. */
    sealed interface Left {}

    record InMemory(Factor.Lie lie) implements Left {}

    /** The four words of each block of rows, for each step along the depth. */
    record InRegisters(List<List<List<Expr>>> words) implements Left {}

    /** Emits the instructions of one product, for one way that its factors may lie. */
    abstract void accumulate(Stmt.Tile product, Fragment sum, Left left, Factor.Lie right);

    /** What follows those. */
    abstract void finish(Stmt.Tile product, Fragment sum);

    static int steps(Stmt.Tile product) {
        Type.Tile left = (Type.Tile) product.tile(1).type();
        return left.columns() * left.primitive().bytes() / SwizzledTile.DEPTH_BYTES;
    }

    final int blocks(Type.Tile type) {
        return type.rows() / layout.rows().period();
    }

    /** The four sums of a block of 16 x 8. */
    static List<Variable> sums(Fragment sum, int block, int pair) {
        return IntStream.range(0, QUAD)
                .mapToObj(i -> sum.variable(2 * block + i / 2, 2 * pair + i % 2))
                .toList();
    }

    @Override
    protected final Fragment allocate(Variable tile) {
        return Fragment.inVariables(tile, layout);
    }

    @Override
    protected final void release(Fragment fragment) {}

    @Override
    protected final void repeat(int count, Consumer<Expr> body) {
        IntStream.range(0, count).forEach(slot -> body.accept(Exprs.ofInt(slot)));
    }

    @Override
    protected void scalar(Stmt stmt, UnaryOperator<List<Stmt>> expansion) {
        if (stmt instanceof Stmt.Barrier) {
            group.consumersBarrier();
        } else {
            super.scalar(stmt, expansion);
        }
    }

    @Override
    protected final void operation(Stmt.Tile tile) {
        Optional<Ring> ring = Optional.ofNullable(tile.target()).flatMap(group::ring);
        if (ring.isPresent()) {
            Expr lie = Factor.isColumnMajor(tile.type(), rightFactors.contains(tile.result()), Window.of(tile, code));
            Factor arrived = new Factor(tile.type(), ring.get().take(group.lane), lie);
            if (onlyFactors.contains(tile.result())) {
                streamed.put(tile.result(), arrived);
            } else {
                fetch(fragment(tile.result()), arrived);
            }
            return;
        }
        if (tile.op() == TileOp.CONVERT
                && tile.type().isNarrowFloat()
                && !tile.result().isMutable()) {
            Fragment copy = allocate(tile.result());
            fill(copy, fragment(tile.tile(0))::get);
            unrounded.put(tile.result(), copy);
        }
        super.operation(tile);
    }

    /** The shuffle stops the assembler from working out every column before a loop, and keeping each in a register. */
    @Override
    protected final Layout.Axis columnsFor(Stmt.Tile map) {
        Layout.Axis columns = layout.columns();
        Variable column = map.parameters().get(1);
        return Stmts.walk(map.lambda()).flatMap(Stmts::reads).anyMatch(column::equals)
                ? new Layout.Axis(ptx.butterfly(columns.first(), 0), columns.steps(), columns.period())
                : columns;
    }

    /** Reads a tile from its ring into the registers. */
    private void fetch(Fragment target, Factor source) {
        Type.Tile type = target.type();
        int bytes = type.primitive().bytes();
        String text = "ld.shared." + (type.isNarrowFloat() ? "s16" : "s8") + " $0, [$1]";
        code.split(source.isColumnMajor(), byColumns -> {
            SwizzledTile tile = SwizzledTile.of(type, byColumns);
            Expr first = code.let(
                    "first",
                    source.address()
                            .plus(tile.offset(
                                    layout.rows().first(),
                                    layout.columns().first().times(bytes))));
            fill(target, (row, column) -> {
                Expr at = byColumns
                        ? source.address()
                                .plus(tile.offset(
                                        column(type, column), row(type, row).times(bytes)))
                        : tile.shifted(first, distance(layout.rows(), row), distance(layout.columns(), column) * bytes);
                return decoded(ptx.value("stored", Type.INT, text, at), type);
            });
        });
    }

    static int distance(Layout.Axis axis, Expr slot) {
        return (int) ((Expr.Constant) axis.distance(slot)).bits();
    }

    /** Where the rows are dense and the tile's columns all inside, an element is a constant away from its row's first. */
    @Override
    protected final void load(Fragment target, Window from) {
        Type.Tile type = target.type();
        Window.Axis columns = from.columns();
        if (type.columns() == 1) {
            super.load(target, from);
            return;
        }
        code.choose(
                Exprs.and(columns.stride().is(Op.EQUAL, 1), columns.covers(type.columns())),
                () -> eachRow(type, row -> loadRow(target, from, row)),
                () -> super.load(target, from));
    }

    private void loadRow(Fragment target, Window from, Expr row) {
        Type.Tile type = target.type();
        Expr y = code.let("y", from.rows().index(row(type, row)));
        Expr hasRow = code.let("has_row", from.rows().has(y));
        Expr first = code.let(
                "first",
                Exprs.binary(
                        Op.ADD,
                        from.rows().advance(from.offset(), y),
                        from.columns().index(layout.columns().first())));
        eachColumn(type, column -> {
            Address at = from.at(first.plus(distance(layout.columns(), column)));
            Expr stored = code.let("stored", Exprs.select(hasRow, new Expr.Load(at), Exprs.zero(at.type())));
            target.set(code, row, column, decoded(stored, type));
        });
    }

    /**
     * Each address follows from the one before, and each test is of a constant. An index for each column would be shared
     * between the rows, and so take two registers apiece.
     */
    @Override
    protected final void eachPlace(Type.Tile type, Window view, AtPlace body) {
        Window.Axis columns = view.columns();
        Expr x = code.let("x", columns.index(column(type, Exprs.ofInt(0))));
        Expr near = code.let("near", Exprs.binary(Op.MAX, x, Exprs.ofLong(-type.columns())));
        Expr from = code.let("from", clamped(Exprs.binary(Op.SUBTRACT, Exprs.ofLong(0), near), type.columns()));
        Expr to = code.let("to", clamped(Exprs.binary(Op.SUBTRACT, columns.extent(), near), type.columns()));
        eachRow(type, row -> {
            Expr y = code.let("y", view.rows().index(row(type, row)));
            Expr hasRow = code.let("has_row", view.rows().has(y));
            Expr rowFrom = code.let("row_from", Exprs.select(hasRow, from, Exprs.ofInt(type.columns())));
            Expr rowTo = code.let("row_to", Exprs.select(hasRow, to, Exprs.ofInt(0)));
            Expr at = columns.advance(view.rows().advance(view.offset(), y), x);
            int reached = 0;
            for (int slot = 0; slot < layout.columns().slots(type.columns()); slot++) {
                Expr column = Exprs.ofInt(slot);
                int distance = distance(layout.columns(), column);
                at = code.let("at", columns.advance(at, Exprs.ofLong(distance - reached)));
                reached = distance;
                body.run(
                        row,
                        column,
                        Exprs.and(rowFrom.is(Op.LESS_OR_EQUAL, distance), rowTo.is(Op.GREATER, distance)),
                        view.at(at));
            }
        });
    }

    private static Expr clamped(Expr value, int most) {
        return Exprs.binary(Op.MIN, Exprs.binary(Op.MAX, value, Exprs.ofLong(0)), Exprs.ofLong(most))
                .toInt();
    }

    /** Two neighbours in a row, as they are stored. */
    private Expr pair(Variable tile, Expr row, int column) {
        return pack(tile, row, Exprs.ofInt(column), Exprs.ofInt(column + 1));
    }

    private Expr pack(Variable tile, Expr row, Expr low, Expr high) {
        Fragment source = unrounded.getOrDefault(tile, fragment(tile));
        return ptx.value(
                "pair",
                Type.INT,
                "cvt.rn." + Ptx.typeOf(source.type()) + "x2.f32 $0, $2, $1",
                source.get(row, low),
                source.get(row, high));
    }

    /** From the same registers as a wide store, or a tile would be held twice. */
    @Override
    protected final Expr bits(Variable tile, Expr row, Expr column) {
        return fragment(tile).type().isNarrowFloat() ? pack(tile, row, column, column) : super.bits(tile, row, column);
    }

    @Override
    protected final void multiply(Stmt.Tile product, Fragment sum) {
        Variable a = product.tile(1);
        Variable b = product.tile(2);
        boolean keepsLeft = !streamed.containsKey(a) && SharedMemory.staysInRegisters(a);
        boolean stagesLeft = !streamed.containsKey(a) && !keepsLeft;
        boolean stages = stagesLeft || !streamed.containsKey(b);
        if (stages) {
            group.consumersBarrier();
        }
        Factor left = stagesLeft ? stage(a, false, 0) : streamed.get(a);
        int taken = stagesLeft ? SwizzledTile.bytes((Type.Tile) a.type()) : 0;
        Factor right = streamed.containsKey(b) ? streamed.get(b) : stage(b, true, taken);
        if (stages) {
            ptx.publish();
            group.consumersBarrier();
        }
        if (left == null) {
            Left words = inRegisters(product);
            right.split(code, true, lie -> accumulate(product, sum, words, lie));
        } else {
            left.split(
                    code,
                    false,
                    own -> right.split(code, true, lie -> accumulate(product, sum, new InMemory(own), lie)));
        }
        finish(product, sum);
    }

    private Left inRegisters(Stmt.Tile product) {
        return new InRegisters(IntStream.range(0, steps(product))
                .mapToObj(step -> IntStream.range(0, blocks(product.type()))
                        .mapToObj(block -> IntStream.range(0, QUAD)
                                .mapToObj(i ->
                                        pair(product.tile(1), Exprs.ofInt(2 * block + i % 2), QUAD * step + i / 2 * 2))
                                .toList())
                        .toList())
                .toList());
    }

    /** Writes a factor from the registers to the scratch. */
    private Factor stage(Variable factor, boolean isRight, int start) {
        Type.Tile type = (Type.Tile) factor.type();
        boolean byColumns = isRight && !type.isNarrowFloat();
        SwizzledTile tile = SwizzledTile.of(type, byColumns);
        Expr address = group.scratch.plus(start);
        each(type, (row, column) -> {
            Expr y = row(type, row);
            Expr x = column(type, column);
            Expr at = address.plus(
                    byColumns
                            ? tile.offset(x, y)
                            : tile.offset(y, x.times(type.primitive().bytes())));
            int slot = (int) ((Expr.Constant) column).bits();
            if (!type.isNarrowFloat()) {
                ptx.run("st.shared.u8 [$0], $1", at, bits(factor, row, column));
            } else if (slot % 2 == 0) {
                ptx.run("st.shared.b32 [$0], $1", at, pair(factor, row, slot));
            }
        });
        return new Factor(type, address, Exprs.ofBoolean(byColumns));
    }

    @Override
    protected final void transpose(Fragment target, Fragment source) {
        Type.Tile from = source.type();
        Type.Tile to = target.type();
        BinaryOperator<Expr> address =
                (y, x) -> group.scratch.plus(y.times(from.columns() + 1).plus(x).times(Integer.BYTES));
        group.consumersBarrier();
        code.when(
                layout.isOwner(from),
                () -> each(
                        from,
                        (row, column) -> ptx.run(
                                "st.shared.b32 [$0], $1",
                                address.apply(row(from, row), column(from, column)),
                                source.get(row, column))));
        group.consumersBarrier();
        fill(
                target,
                (row, column) -> ptx.value(
                        "element",
                        to.element(),
                        "ld.shared.b32 $0, [$1]",
                        address.apply(column(to, column), row(to, row))));
    }

    @Override
    protected final void reduceRows(Fragment target, Fragment source, BinaryOperator<Expr> operator) {
        fill(target, (row, _) -> {
            Expr total = tree(
                    0,
                    layout.columns().slots(source.type().columns()),
                    slot -> source.get(row, Exprs.ofInt(slot)),
                    operator);
            for (int bit = 1; bit < QUAD; bit *= 2) {
                total = operator.apply(total, ptx.butterfly(total, bit));
            }
            return total;
        });
    }

    private static Expr tree(int from, int to, IntFunction<Expr> element, BinaryOperator<Expr> operator) {
        int middle = (from + to) / 2;
        return to - from == 1
                ? element.apply(from)
                : operator.apply(tree(from, middle, element, operator), tree(middle, to, element, operator));
    }

    /** Where the view allows, a lane stores two words, or four that it has gathered from its quad. */
    @Override
    protected final void store(Window to, Variable tile) {
        Type.Tile type = (Type.Tile) tile.type();
        int run = type.isNarrowFloat() ? 2 * QUAD : 2;
        if (type.primitive() == Primitive.BYTE || type.rows() == 1 || type.columns() % (QUAD * run) != 0) {
            super.store(to, tile);
            return;
        }
        Window.Axis columns = to.columns();
        Expr first = Exprs.binary(Op.ADD, kernel.startOf(to.memory()), to.offset());
        Expr endsWell = Exprs.or(
                Emitter.areMultiples(run, columns.extent()),
                columns.has(columns.index(Exprs.ofInt(type.columns() - 1))));
        Expr suits = Exprs.and(
                Exprs.and(columns.stride().is(Op.EQUAL, 1), endsWell),
                Emitter.areMultiples(run, first, columns.start(), to.rows().stride()));
        code.choose(suits, () -> eachRow(type, row -> storeRow(to, tile, row, run)), () -> super.store(to, tile));
    }

    private void storeRow(Window to, Variable tile, Expr row, int run) {
        Type.Tile type = (Type.Tile) tile.type();
        Expr y = code.let("y", to.rows().index(row(type, row)));
        Expr hasRow = code.let("has_row", to.rows().has(y));
        Expr start = code.let("row_start", to.rows().advance(to.offset(), y));
        for (int slot = 0; slot < layout.columns().slots(type.columns()); slot += run) {
            Expr first = Exprs.ofInt(slot);
            List<Expr> words = type.isNarrowFloat()
                    ? gathered(tile, row, slot)
                    : List.of(bits(tile, row, first), bits(tile, row, first.plus(1)));
            Expr place =
                    column(type, first).plus(Emitter.and(group.lane, QUAD - 1).times(run - 2));
            Expr x = code.let("x", to.columns().index(place));
            Address at = new Address(to.memory(), words.getFirst().type().primitive(), Exprs.binary(Op.ADD, start, x));
            code.when(
                    Exprs.and(hasRow, to.columns().has(x)),
                    () -> code.emit(new Stmt.StoreVector(code.origin(), at, words)));
        }
    }

    /** Transposes a quad's four words by four, so that each lane has eight neighbours. */
    private List<Expr> gathered(Variable tile, Expr row, int slot) {
        List<Expr> words = new ArrayList<>();
        IntStream.range(0, QUAD).forEach(word -> words.add(pair(tile, row, slot + 2 * word)));
        for (int bit = 1; bit < QUAD; bit *= 2) {
            Expr isUpper = Emitter.and(group.lane, bit).is(Op.NOT_EQUAL, 0);
            for (int low = 0; low < QUAD; low++) {
                int high = low | bit;
                if (high != low) {
                    Expr other = ptx.butterfly(Exprs.select(isUpper, words.get(low), words.get(high)), bit);
                    words.set(low, code.let("word", Exprs.select(isUpper, other, words.get(low))));
                    words.set(high, code.let("word", Exprs.select(isUpper, words.get(high), other)));
                }
            }
        }
        return words;
    }
}
