package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The methods of Weft's arrays and views that access elements. {@link ViewMethods} has those that reshape. */
final class ArrayMethods {
    private static final List<String> LANES = List.of("x", "y", "z", "w");

    private final Lowering context;
    private final ViewMethods views;
    private final ViewChecks viewChecks;

    ArrayMethods(Lowering context) {
        this.context = context;
        viewChecks = new ViewChecks(context);
        views = new ViewMethods(context, viewChecks);
    }

    /** Empty for a method that only the host has. */
    Optional<Value> call(ArrayValue array, MethodRef method, List<Value> arguments) {
        if (array.kind() == ArrayValue.Kind.JAVA && method.key().equals("clone()")) {
            return Optional.of(context.arrays.cloned(method, array));
        } else if (!method.owner().isLibrary()) {
            return Optional.empty();
        }
        Optional<AtomicOp> atomic = AtomicOp.ofMethod(method.name());
        if (atomic.isPresent() && array.shape() instanceof Shape.Packed) {
            return Optional.of(addPacked(array, method, arguments));
        } else if (atomic.isPresent()) {
            return Optional.of(atomic(array, method, atomic.get(), arguments));
        }
        return switch (method.name()) {
            case "get" -> Optional.of(context.accesses.get(element(array, method, arguments)));
            case "set" -> {
                context.accesses.store(element(array, method, arguments), arguments.getLast());
                yield Optional.of(Value.Token.NOTHING);
            }
            case "atomicCompareAndSet" -> Optional.of(compareAndSet(array, method, arguments));
            case "getByte16", "getShort8", "getInt4", "getLong2", "getFloat8", "getFloat4", "getDouble2" ->
                Optional.of(loadVector(array, method.name().substring("get".length()), arguments));
            case "setByte16", "setShort8", "setInt4", "setLong2", "setFloat8", "setFloat4", "setDouble2" -> {
                Address address = vectorAddress(array, arguments);
                List<Expr> lanes = context.references.require(arguments.getLast()).leaves().stream()
                        .map(lane -> context.accesses.unwrap(array.shape(), new Value.Scalar(lane)))
                        .toList();
                context.code.emit(new Stmt.StoreVector(context.code.origin(), address, lanes));
                yield Optional.of(Value.Token.NOTHING);
            }
            case "fromOrigin" -> {
                List<Expr> numbers = scalars(arguments);
                int axis = (int) ((Expr.Constant) numbers.getFirst()).bits();
                yield Optional.of(
                        new Value.Scalar(viewChecks.fromOrigin(array, axis, numbers.get(1), numbers.getLast())));
            }
            default -> views.call(array, method.name(), arguments);
        };
    }

    private ArrayValue element(ArrayValue array, MethodRef method, List<Value> arguments) {
        List<Expr> indices = scalars(arguments.subList(0, array.axes().size()));
        return method.owner().shortName().contains("View")
                ? viewChecks.locate(array, indices)
                : context.accesses.locate(array, indices);
    }

    private List<Expr> scalars(List<Value> values) {
        return values.stream().map(context::scalar).toList();
    }

    private Value atomic(ArrayValue array, MethodRef method, AtomicOp op, List<Value> arguments) {
        Address address = context.accesses.address(element(array, method, arguments));
        List<Expr> operands = scalars(arguments.subList(array.axes().size(), arguments.size()));
        Variable old = op == AtomicOp.STORE_RELEASE ? null : result(array, "old", address.type());
        context.code.emit(new Stmt.Atomic(context.code.origin(), old, op, address, operands));
        return old == null ? Value.Token.NOTHING : new Value.Scalar(old.read());
    }

    /** Tries again until no other item has come between. That waits for nobody, so the loop is brief. */
    private Value addPacked(ArrayValue array, MethodRef method, List<Value> arguments) {
        Builder code = context.code;
        Origin origin = code.origin();
        Shape shape = array.shape();
        Address address = context.accesses.address((ArrayValue) code.stabilise(element(array, method, arguments)));
        Value addend =
                code.name("addend", new Value.Scalar(context.scalar(arguments.getLast())), Variable.Kind.TEMPORARY);
        Variable old = Variable.mutable("old", Type.INT);
        Label done = new Label("added");
        code.emit(new Stmt.Assign(origin, old, new Expr.Load(address)));
        Builder.Fragment<Value> attempt = code.capture(() -> {
            Value sum = context.calls.callLibrary(
                    "NarrowSums", "roundedToOdd", List.of(context.accesses.wrap(shape, old.read()), addend));
            List<Expr> operands = List.of(old.read(), context.accesses.unwrap(shape, sum));
            Variable found = result(array, "found", Type.INT);
            code.emit(new Stmt.Atomic(origin, found, AtomicOp.COMPARE_AND_EXCHANGE, address, operands));
            code.emit(Stmts.when(origin, found.read().is(Op.EQUAL, old.read()), new Stmt.Exit(origin, done)));
            code.emit(new Stmt.Assign(origin, old, found.read()));
        });
        code.emit(new Stmt.Loop(origin, done, Exprs.TRUE, attempt.statements(), Stmt.Hint.ROLLED, true));
        return context.accesses.wrap(shape, code.define("before", old.read(), Variable.Kind.TEMPORARY));
    }

    private Value compareAndSet(ArrayValue array, MethodRef method, List<Value> arguments) {
        List<Value> saved = new ArrayList<>(arguments);
        int expected = arguments.size() - 2;
        saved.set(expected, context.code.name("expected", saved.get(expected), Variable.Kind.TEMPORARY));
        Value old = atomic(array, method, AtomicOp.COMPARE_AND_EXCHANGE, saved);
        return new Value.Scalar(context.operators.apply(Operator.EQUAL, old, saved.get(expected)));
    }

    private Value loadVector(ArrayValue array, String vectorClass, List<Value> arguments) {
        Address address = vectorAddress(array, arguments);
        List<String> names = lanes(array) <= LANES.size()
                ? LANES.subList(0, lanes(array))
                : IntStream.range(0, lanes(array)).mapToObj(lane -> "s" + lane).toList();
        List<Variable> targets = names.stream()
                .map(lane -> result(array, array.name() + "_" + lane, address.type()))
                .toList();
        context.code.emit(new Stmt.LoadVector(context.code.origin(), targets, address));
        return new Value.Struct(
                ClassRef.ofTopLevel("dev.weft." + vectorClass),
                names,
                targets.stream()
                        .map(lane -> context.accesses.wrap(array.shape(), lane.read()))
                        .toList());
    }

    private Address vectorAddress(ArrayValue array, List<Value> arguments) {
        Builder code = context.code;
        Expr given = context.scalar(arguments.getFirst());
        Expr index = code.isChecked() ? code.shareable("index", given) : given;
        ArrayValue first = context.accesses.locate(array, List.of(index));
        Expr others = Exprs.ofLong(lanes(array) - 1);
        code.checkIndex(array.name(), index.plus(others), array.length());
        Expr fromStart = array.alignment().plus(first.offset());
        code.check(
                Exprs.binary(Op.AND, fromStart, others).is(Op.EQUAL, 0),
                FaultSite.Kind.MISALIGNED,
                array.name(),
                index,
                array.length());
        return context.accesses.address(first);
    }

    private static int lanes(ArrayValue array) {
        return 16 / array.shape().bytes();
    }

    /** An access to an array that is picked at run time becomes several, which all assign the result. */
    private static Variable result(ArrayValue array, String name, Type type) {
        boolean fixed = array.selector() instanceof Expr.Constant;
        return new Variable(name, type, fixed ? Variable.Kind.VALUE : Variable.Kind.MUTABLE);
    }
}
