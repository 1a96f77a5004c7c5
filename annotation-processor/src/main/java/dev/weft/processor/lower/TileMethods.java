package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ArrayClass.Content;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The methods of {@code TileItem} and of the tiles. A tile is a record of its class, around one variable. */
final class TileMethods {
    static final ClassRef ITEM = ClassRef.ofTopLevel("dev.weft.TileItem");

    /** Stands for the owner of a function's method, which is found by its key alone. */
    private static final ClassRef TILE = ClassRef.ofTopLevel("dev.weft.DeviceTile");

    private static final List<String> FIELDS = List.of("<tile>");
    private static final TypeRef.OfEnum ROUTE = new TypeRef.OfEnum(
            ClassRef.ofTopLevel("dev.weft.TileRoute"), List.of("WGMMA", "MMA_SYNC", "DPAS", "LOOPS"));

    /** Of a product of bytes. */
    private static final int BYTE_DEPTH_STEP = 32;

    private final Lowering context;
    private String route = "LOOPS";
    private boolean asksRoute;

    TileMethods(Lowering context) {
        this.context = context;
    }

    void setRoute(String name) {
        route = name;
    }

    boolean asksRoute() {
        return asksRoute;
    }

    static boolean isTile(Value value) {
        return value instanceof Value.Struct record && record.names().equals(FIELDS);
    }

    Value call(Value self, MethodRef method, List<Value> arguments) {
        if (isTile(self)) {
            return onTile(tile(self), method, arguments);
        } else if (!context.hasTiles) {
            throw context.refuse("only a tile kernel has a TileItem; make it the kernel's first parameter");
        }
        return onItem(self, method, arguments);
    }

    private Value onItem(Value self, MethodRef method, List<Value> arguments) {
        String name = method.name();
        return switch (name) {
            case "groupX", "groupY", "groupZ", "groupCountX", "groupCountY", "groupCountZ" ->
                context.itemMethods.call(self, name, arguments);
            case "route" -> {
                asksRoute = true;
                yield new Value.Ordinal(ROUTE, Exprs.ofInt(ROUTE.constants().indexOf(route)));
            }
            case "full", "fullInts" -> {
                Type.Tile type = typeOf(name.equals("full") ? Content.FLOAT : Content.INT, arguments.subList(0, 2));
                Value value = context.code.name("value", arguments.getLast(), Variable.Kind.TEMPORARY);
                yield withLambda(TileOp.MAP, type, List.of(), 0, _ -> value);
            }
            case "load" -> load(context.array(arguments.getFirst()), arguments);
            case "store" -> store(context.array(arguments.getFirst()), arguments);
            default -> throw context.calls.hostOnly(method);
        };
    }

    private Value load(ArrayValue view, List<Value> arguments) {
        Type.Tile type = typeOf(view.type().content(), arguments.subList(3, 5));
        // From an array that is picked at run time there are several loads, which all assign it.
        Variable.Kind kind = view.selector() instanceof Expr.Constant ? Variable.Kind.VALUE : Variable.Kind.MUTABLE;
        Variable target = new Variable(view.name() + "_tile", type, kind);
        access(TileOp.LOAD, target, view, arguments, List.of());
        return valueOf(target);
    }

    private Value store(ArrayValue view, List<Value> arguments) {
        Expr tile = convert(tile(arguments.getLast()), view.type().content());
        access(TileOp.STORE, null, view, arguments, List.of(tile));
        return Value.Token.NOTHING;
    }

    private void access(TileOp op, @Nullable Variable target, ArrayValue view, List<Value> arguments, List<Expr> more) {
        List<Expr> operands = new ArrayList<>();
        for (int axis = 0; axis < 2; axis++) {
            ArrayValue.Axis own = view.axes().get(axis);
            operands.addAll(List.of(context.scalar(arguments.get(axis + 1)), own.extent(), own.stride()));
        }
        operands.addAll(more);
        Address first = context.accesses.address(view);
        context.code.emit(new Stmt.Tile(context.code.origin(), op, target, first, operands, List.of(), List.of()));
    }

    private Value onTile(Expr self, MethodRef method, List<Value> arguments) {
        Type.Tile type = typeOf(self);
        return switch (method.name()) {
            case "rows" -> new Value.Scalar(Exprs.ofInt(type.rows()));
            case "columns" -> new Value.Scalar(Exprs.ofInt(type.columns()));
            case "transposed" -> valueOf(plain(TileOp.TRANSPOSE, type.transposed(), List.of(self)));
            case "toHalf", "toBFloat16", "toFloat", "toByte", "toInt" ->
                valueOf(convert(self, Content.valueOf(method.name().substring(2).toUpperCase(Locale.ROOT))));
            case "toTypeOf" ->
                valueOf(convert(self, typeOf(tile(arguments.getFirst())).content()));
            case "mma" -> mma(self, tile(arguments.getFirst()), tile(arguments.getLast()));
            case "map" -> map(self, method.parameters().endsWith("Mapper"), arguments.getFirst());
            case "zip" -> zip(self, tile(arguments.getFirst()), arguments.getLast());
            case "reduceRows" ->
                withLambda(
                        TileOp.REDUCE_ROWS,
                        new Type.Tile(type.content(), type.rows(), 1),
                        List.of(self),
                        2,
                        both -> apply(arguments.getFirst(), type, both));
            default -> throw context.calls.hostOnly(method);
        };
    }

    private Value mma(Expr sum, Expr a, Expr b) {
        Type.Tile type = typeOf(sum);
        Type.Tile left = typeOf(a);
        Type.Tile right = typeOf(b);
        String shapes =
                "mma cannot add the product of " + left.shape() + " and " + right.shape() + " to " + type.shape();
        if (left.rows() != type.rows() || left.columns() != right.rows() || right.columns() != type.columns()) {
            throw context.refuse(shapes + "; it takes M x K and K x N for a sum of M x N");
        }
        if (type.rows() == 1 || type.columns() == 1 || left.columns() == 1) {
            throw context.refuse(shapes + "; make each side a multiple of " + Limits.TILE_STEP
                    + ", since loads give zeros past a view's edge");
        }
        if (left.content() == Content.BYTE && left.columns() % BYTE_DEPTH_STEP != 0) {
            throw context.refuse(shapes + "; make the depth of a product of bytes a multiple of " + BYTE_DEPTH_STEP);
        }
        if (left.content() != right.content()) {
            throw context.refuse("the factors of mma have different types; convert one with toTypeOf");
        }
        return valueOf(plain(TileOp.MMA, type, List.of(sum, a, b)));
    }

    private Value map(Expr self, boolean takesPlace, Value function) {
        Type.Tile type = typeOf(self);
        String element = type.element().toString();
        MethodRef mapper = new MethodRef(TILE, "apply", "int,int," + element);
        return withLambda(
                TileOp.MAP,
                type,
                List.of(self),
                1,
                all -> takesPlace
                        ? context.calls.callInterface(function, mapper, all)
                        : apply(function, type, all.subList(2, 3)));
    }

    private Value zip(Expr self, Expr other, Value function) {
        Type.Tile type = typeOf(self);
        Type.Tile second = typeOf(other);
        if ((second.rows() != type.rows() && second.rows() != 1)
                || (second.columns() != type.columns() && second.columns() != 1)) {
            throw context.refuse("zip cannot combine " + type.shape() + " with " + second.shape()
                    + "; give the second tile the same shape, or one row or one column of it");
        }
        return withLambda(TileOp.MAP, type, List.of(self, other), 2, all -> apply(function, type, all.subList(2, 4)));
    }

    /** Calls a unary or binary operator on elements. */
    private Value apply(Value operator, Type.Tile type, List<Value> operands) {
        String element = type.element().toString();
        String name = type.content() == Content.FLOAT ? "applyAsFloat" : "applyAsInt";
        return context.calls.callInterface(
                operator,
                new MethodRef(TILE, name, String.join(",", Collections.nCopies(operands.size(), element))),
                operands);
    }

    private Value withLambda(
            TileOp op, Type.Tile type, List<Expr> tiles, int elements, Function<List<Value>, Value> function) {
        Builder code = context.code;
        Origin origin = code.origin();
        List<Variable> parameters = new ArrayList<>();
        if (op == TileOp.MAP) {
            parameters.add(new Variable("row", Type.INT, Variable.Kind.PARAMETER));
            parameters.add(new Variable("column", Type.INT, Variable.Kind.PARAMETER));
        }
        for (int i = 0; i < elements; i++) {
            parameters.add(new Variable("element", type.element(), Variable.Kind.PARAMETER));
        }
        Builder.Fragment<Value> lambda =
                code.branch(() -> new Value.Scalar(context.scalar(function.apply(parameters.stream()
                        .<Value>map(each -> new Value.Scalar(each.read()))
                        .toList()))));
        code.moveTo(origin);
        Expr result = lambda.completes() ? context.scalar(lambda.value()) : Exprs.zero(type.element());
        Variable target = Variable.value("tile", type);
        code.emit(new Stmt.Tile(
                origin,
                op,
                target,
                null,
                tiles,
                parameters,
                Stmts.concat(lambda.statements(), List.of(new Stmt.Return(origin, result)))));
        return valueOf(target);
    }

    private Expr convert(Expr tile, Content content) {
        Type.Tile type = typeOf(tile);
        return type.content() == content
                ? tile
                : plain(TileOp.CONVERT, new Type.Tile(content, type.rows(), type.columns()), List.of(tile));
    }

    private Expr plain(TileOp op, Type.Tile type, List<Expr> tiles) {
        Variable target = Variable.value("tile", type);
        context.code.emit(new Stmt.Tile(context.code.origin(), op, target, null, tiles, List.of(), List.of()));
        return target.read();
    }

    private Type.Tile typeOf(Content content, List<Value> sides) {
        Type.Tile type = new Type.Tile(content, side(sides.getFirst()), side(sides.getLast()));
        if (type.rows() * type.columns() > Limits.TILE_ELEMENTS) {
            throw context.refuse("a tile may have " + Limits.TILE_ELEMENTS + " elements, and " + type.shape()
                    + " is too large; use smaller tiles, and more groups or a loop");
        }
        return type;
    }

    private int side(Value value) {
        if (!(context.scalar(value) instanceof Expr.Constant(Type _, long side))) {
            throw context.refuse(
                    "the shape of a tile must be a constant; use a fixed shape, since loads and stores stop at"
                            + " a view's edge");
        }
        if (side != 1 && (side <= 0 || side % Limits.TILE_STEP != 0 || side > Limits.TILE_SIDE)) {
            throw context.refuse("a tile cannot have a side of " + side + "; make it 1, or a multiple of "
                    + Limits.TILE_STEP + " up to " + Limits.TILE_SIDE);
        }
        return (int) side;
    }

    private static Type.Tile typeOf(Expr tile) {
        return (Type.Tile) tile.type();
    }

    /** What reads the tile's variable. */
    private Expr tile(Value reference) {
        if (context.references.require(reference) instanceof Value.Struct record
                && record.fields().getFirst() instanceof Value.Scalar(Expr tile)) {
            return tile instanceof Expr.Read ? tile : context.code.define("tile", tile, Variable.Kind.TEMPORARY);
        }
        throw context.refuse("this tile's shape or type depends on the run; give each shape a variable of its own");
    }

    private static Value valueOf(Variable tile) {
        return valueOf(tile.read());
    }

    private static Value valueOf(Expr tile) {
        return new Value.Struct(typeOf(tile).content().tile(), FIELDS, List.of(new Value.Scalar(tile)));
    }
}
