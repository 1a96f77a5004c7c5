package dev.weft.processor.tile;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Turns each operation on tiles into an item's work on its fragments. A route adds those that move elements between items. */
public abstract class Expansion {
    protected final KernelIr kernel;
    protected final Emitter code;
    protected final Layout layout;

    private final Map<Variable, Fragment> fragments = new LinkedHashMap<>();

    /** Takes the slots of an element. */
    protected interface AtSlots {
        void run(Expr row, Expr column);
    }

    protected Expansion(KernelIr kernel, Emitter code, Layout layout) {
        this.kernel = kernel;
        this.code = code;
        this.layout = layout;
    }

    /** The kernel with its items' code. Its checks are in that already, and its local memory is never read unwritten. */
    public static KernelIr inGroupsOf(int items, int lanes, KernelIr kernel, List<Stmt> body) {
        return kernel.withBody(body)
                .withOptions(new Signature.Options(
                        List.of(items, 1, 1), lanes, false, kernel.options().fastMath()));
    }

    protected abstract Fragment allocate(Variable tile);

    /** Says that nothing reads it any more. */
    protected abstract void release(Fragment fragment);

    protected abstract void repeat(int count, Consumer<Expr> body);

    protected abstract void transpose(Fragment target, Fragment source);

    /** The tile has more than one column. */
    protected abstract void reduceRows(Fragment target, Fragment source, BinaryOperator<Expr> operator);

    /** Adds the product to the target, which holds the sum already. */
    protected abstract void multiply(Stmt.Tile product, Fragment target);

    protected final Fragment fragment(Variable tile) {
        return Objects.requireNonNull(fragments.get(tile));
    }

    /** Emits the expansion of a kernel's statements. */
    public final void expand(List<Stmt> body) {
        list(body, new Declarations(body, variable -> variable.type() instanceof Type.Tile));
    }

    private void list(List<Stmt> body, Declarations scopes) {
        for (Stmt stmt : body) {
            code.moveTo(stmt.origin());
            scopes.before(stmt).forEach(tile -> fragments.put(tile, allocate(tile)));
            if (stmt instanceof Stmt.Tile tile) {
                operation(tile);
            } else if (stmt instanceof Stmt.Assign copy && TileUse.isOnTiles(copy)) {
                copy(fragment(copy.target()), copy.value());
            } else {
                scalar(stmt, inner -> code.capture(() -> list(inner, scopes)));
            }
            List.copyOf(fragments.keySet()).stream()
                    .filter(tile -> scopes.endsWith(tile, stmt))
                    .forEach(tile -> release(Objects.requireNonNull(fragments.remove(tile))));
        }
    }

    /** Any other statement. */
    protected void scalar(Stmt stmt, UnaryOperator<List<Stmt>> expansion) {
        code.emit(Stmts.mapBodies(stmt, expansion));
    }

    protected void operation(Stmt.Tile tile) {
        if (tile.op() == TileOp.STORE) {
            store(Window.of(tile, code), tile.tile(tile.operands().size() - 1));
            return;
        }
        Fragment target = fragment(tile.result());
        switch (tile.op()) {
            case LOAD -> load(target, Window.of(tile, code));
            case TRANSPOSE -> transpose(target, fragment(tile.tile(0)));
            case CONVERT -> {
                Fragment source = fragment(tile.tile(0));
                fill(target, (row, column) -> converted(source.get(row, column), target.type()));
            }
            case MAP -> {
                Layout.Axis columns = columnsFor(tile);
                fill(target, (row, column) -> map(tile, columns, row, column));
            }
            case REDUCE_ROWS -> {
                Fragment source = fragment(tile.tile(0));
                if (source.type().columns() == 1) {
                    fill(target, source::get);
                } else {
                    reduceRows(target, source, (a, b) -> apply(tile, List.of(a, b)));
                }
            }
            default -> {
                copy(target, tile.operands().getFirst());
                multiply(tile, target);
            }
        }
    }

    protected final void eachRow(Type.Tile type, Consumer<Expr> body) {
        repeat(
                layout.rows().slots(type.rows()),
                row -> code.when(layout.rows().isReal(type.rows(), row), () -> body.accept(row)));
    }

    protected final void eachColumn(Type.Tile type, Consumer<Expr> body) {
        repeat(layout.columns().slots(type.columns()), body);
    }

    protected final void each(Type.Tile type, AtSlots body) {
        eachRow(type, row -> eachColumn(type, column -> body.run(row, column)));
    }

    protected final void fill(Fragment target, BinaryOperator<Expr> element) {
        each(target.type(), (row, column) -> target.set(code, row, column, element.apply(row, column)));
    }

    protected final Expr row(Type.Tile type, Expr slot) {
        return layout.rows().place(type.rows(), slot);
    }

    protected final Expr column(Type.Tile type, Expr slot) {
        return layout.columns().place(type.columns(), slot);
    }

    private void copy(Fragment target, Expr source) {
        if (!(source instanceof Expr.Read(Variable tile) && fragment(tile).equals(target))) {
            fill(target, (row, column) -> element(source, row, column));
        }
    }

    private Expr element(Expr tile, Expr row, Expr column) {
        return switch (tile) {
            case Expr.Read(Variable variable) -> fragment(variable).get(row, column);
            case Expr.Select(Expr condition, Expr one, Expr other) ->
                Exprs.select(condition, element(one, row, column), element(other, row, column));
            default -> Exprs.zero(((Type.Tile) tile.type()).element());
        };
    }

    /** What tells a lambda its column. */
    protected Layout.Axis columnsFor(Stmt.Tile map) {
        return layout.columns();
    }

    private Expr map(Stmt.Tile map, Layout.Axis columns, Expr row, Expr column) {
        List<Expr> arguments = new ArrayList<>(
                List.of(row(map.type(), row), columns.place(map.type().columns(), column)));
        map.operands().forEach(tile -> arguments.add(element(tile, row, column)));
        return apply(map, arguments);
    }

    /** Emits a copy of the lambda. */
    private Expr apply(Stmt.Tile tile, List<Expr> arguments) {
        Map<Variable, Variable> own = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            Variable parameter = tile.parameters().get(i);
            Variable value = new Variable(parameter.name(), parameter.type(), Variable.Kind.TEMPORARY);
            own.put(parameter, value);
            code.assign(value, arguments.get(i));
        }
        Expr result = Exprs.zero(tile.type().element());
        for (Stmt stmt : Stmts.duplicate(tile.lambda(), own)) {
            if (stmt instanceof Stmt.Return exit) {
                result = code.let("element", exit.value());
            } else {
                code.emit(stmt);
            }
        }
        return result;
    }

    protected void load(Fragment target, Window from) {
        Type.Tile type = target.type();
        eachPlace(type, from, (row, column, isInside, at) -> {
            Expr stored = code.let("stored", Exprs.select(isInside, new Expr.Load(at), Exprs.zero(at.type())));
            target.set(code, row, column, decoded(stored, type));
        });
    }

    protected void store(Window to, Variable tile) {
        Fragment source = fragment(tile);
        Type.Tile type = source.type();
        code.when(
                layout.isOwner(type),
                () -> eachPlace(
                        type,
                        to,
                        (row, column, isInside, at) ->
                                code.when(isInside, () -> code.store(at, bits(tile, row, column)))));
    }

    protected interface AtPlace {
        void run(Expr row, Expr column, Expr isInside, Address at);
    }

    protected void eachPlace(Type.Tile type, Window view, AtPlace body) {
        eachRow(type, row -> {
            Expr y = code.let("y", view.rows().index(row(type, row)));
            Expr hasRow = code.let("has_row", view.rows().has(y));
            Expr start = code.let("row_start", view.rows().advance(view.offset(), y));
            eachColumn(type, column -> {
                Expr x = code.let("x", view.columns().index(column(type, column)));
                body.run(
                        row,
                        column,
                        Exprs.and(hasRow, view.columns().has(x)),
                        view.at(view.columns().advance(start, x)));
            });
        });
    }

    /** An element as it is stored. */
    protected Expr bits(Variable tile, Expr row, Expr column) {
        return encoded(fragment(tile).get(row, column), fragment(tile).type());
    }

    private Expr converted(Expr value, Type.Tile to) {
        return to.isNarrowFloat() ? decoded(encoded(value, to), to) : Exprs.cast(to.primitive(), value);
    }

    private Expr encoded(Expr value, Type.Tile type) {
        return type.isNarrowFloat()
                ? kernel.library().conversion(type.content(), false).call(value)
                : value;
    }

    protected final Expr decoded(Expr stored, Type.Tile type) {
        return type.isNarrowFloat()
                ? kernel.library().conversion(type.content(), true).call(stored)
                : stored;
    }
}
