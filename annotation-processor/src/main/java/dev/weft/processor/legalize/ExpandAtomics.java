package dev.weft.processor.legalize;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Leaves only atomics on ints and longs, relaxed unless the target can order them, and floating-point additions that the device may have an instruction for. */
final class ExpandAtomics {
    /** Hardware adds flush subnormal numbers to zero, which changes nothing beside a value this large. */
    private static final double LEAST_SAFE_FLOAT = 0x1p-100;

    private final Stmt.Atomic atomic;
    private final Origin origin;
    private final Type type;
    private final Type bits;
    private final List<Stmt> result = new ArrayList<>();

    private ExpandAtomics(Stmt.Atomic atomic) {
        this.atomic = atomic;
        origin = atomic.origin();
        type = atomic.address().type();
        bits = type.bits() == Long.SIZE ? Type.LONG : Type.INT;
    }

    static KernelIr apply(KernelIr kernel, Capabilities target) {
        return kernel.withBody(Stmts.rewrite(
                kernel.body(),
                stmt -> stmt instanceof Stmt.Atomic atomic
                        ? new ExpandAtomics(atomic).expand(kernel, target)
                        : List.of(stmt)));
    }

    private List<Stmt> expand(KernelIr kernel, Capabilities target) {
        AtomicOp op = atomic.op();
        if (atomic.address().element() == Primitive.SHORT) {
            return compareAndExchangeInWord(kernel.startOf(atomic.address().memory()));
        }
        if (type.isInteger() && (op.isRelaxed() || target.ordersAccesses())) {
            return List.of(atomic);
        }
        Address place = atomic.address().at(once(atomic.address().index()));
        Address cell = new Address(place.memory(), bits.primitive(), place.index());
        List<Expr> operands = atomic.operands().stream().map(this::once).toList();
        Variable old = Variable.mutable("old", bits);
        switch (op) {
            case LOAD_ACQUIRE ->
                result.addAll(
                        target.ordersAccesses()
                                ? List.of(onBits(old, op, cell, operands))
                                : List.of(load(old, cell), new Stmt.Fence(origin)));
            case STORE_RELEASE ->
                result.addAll(
                        target.ordersAccesses()
                                ? List.of(onBits(null, op, cell, operands))
                                : List.of(new Stmt.Fence(origin), onBits(null, AtomicOp.EXCHANGE, cell, operands)));
            case ADD -> result.addAll(add(old, place, cell, operands.getFirst(), target.addsFloats()));
            case MIN, MAX ->
                result.addAll(retry(
                        old,
                        cell,
                        as(
                                bits,
                                JavaSemantics.extreme(op == AtomicOp.MIN, as(type, old.read()), operands.getFirst()))));
            default -> result.add(onBits(old, op, cell, operands));
        }
        if (atomic.target() != null) {
            result.add(new Stmt.Assign(origin, atomic.target(), as(type, old.read())));
        }
        return result;
    }

    /** The only atomic on 16 bits. It replaces the aligned word around them, whose other half it leaves as it finds it. */
    private List<Stmt> compareAndExchangeInWord(Expr start) {
        Address place = atomic.address();
        Expr index = once(place.index());
        Expr isUpper = once(Exprs.binary(Op.AND, Exprs.binary(Op.XOR, start.toInt(), index.toInt()), Exprs.ofInt(1)));
        Address cell = new Address(place.memory(), Primitive.INT, index.minus(Exprs.convert(index.type(), isUpper)));
        Expr shift = once(isUpper.times(Short.SIZE));
        Expr expected = once(atomic.operands().getFirst());
        Expr changes = Exprs.binary(
                Op.AND, Exprs.binary(Op.XOR, expected, atomic.operands().getLast()), Exprs.ofInt(0xFFFF));
        Expr flips = once(Exprs.binary(Op.SHIFT_LEFT, changes, shift));
        Variable old = Variable.mutable("old", Type.INT);
        Expr held = Exprs.cast(Primitive.SHORT, Exprs.binary(Op.SHIFT_RIGHT, old.read(), shift));
        result.addAll(retry(
                old,
                cell,
                Exprs.select(held.is(Op.EQUAL, expected), Exprs.binary(Op.XOR, old.read(), flips), old.read())));
        if (atomic.target() != null) {
            result.add(new Stmt.Assign(origin, atomic.target(), held));
        }
        return result;
    }

    private Expr once(Expr value) {
        return value instanceof Expr.Constant ? value : Stmts.define(result, origin, "operand", value);
    }

    private Stmt load(Variable old, Address cell) {
        return onBits(old, AtomicOp.LOAD, cell, List.of());
    }

    private Stmt onBits(@Nullable Variable old, AtomicOp op, Address cell, List<Expr> operands) {
        return new Stmt.Atomic(
                origin,
                old,
                op,
                cell,
                operands.stream().map(operand -> as(bits, operand)).toList());
    }

    private List<Stmt> add(
            Variable old, Address place, Address cell, Expr value, Function<Address, Expr> addsInHardware) {
        List<Stmt> loop = retry(old, cell, as(bits, Exprs.binary(Op.ADD, as(type, old.read()), value)));
        Expr hasInstruction = addsInHardware.apply(place);
        if (hasInstruction.equals(Exprs.FALSE)) {
            return loop;
        }
        Expr isSafe = type == Type.DOUBLE
                ? Exprs.TRUE
                : Exprs.unary(Op.ABS, value).is(Op.GREATER_OR_EQUAL, Exprs.real(type, LEAST_SAFE_FLOAT));
        Variable before = new Variable("before", type, Variable.Kind.TEMPORARY);
        List<Stmt> direct = List.of(
                new Stmt.Atomic(origin, before, AtomicOp.ADD, place, List.of(value)),
                new Stmt.Assign(origin, old, as(bits, before.read())));
        return List.of(new Stmt.If(origin, Exprs.binary(Op.AND, hasInstruction, isSafe), direct, loop));
    }

    /** Replaces the cell's bits with {@code update}, which is in terms of {@code old}, until no other item interferes. */
    private List<Stmt> retry(Variable old, Address cell, Expr update) {
        Label done = new Label("retry");
        Variable wanted = new Variable("wanted", bits, Variable.Kind.TEMPORARY);
        Variable found = new Variable("found", bits, Variable.Kind.TEMPORARY);
        List<Stmt> attempt = List.of(
                new Stmt.Assign(origin, wanted, update),
                Stmts.when(origin, wanted.read().is(Op.EQUAL, old.read()), new Stmt.Exit(origin, done)),
                onBits(found, AtomicOp.COMPARE_AND_EXCHANGE, cell, List.of(old.read(), wanted.read())),
                Stmts.when(origin, found.read().is(Op.EQUAL, old.read()), new Stmt.Exit(origin, done)),
                new Stmt.Assign(origin, old, found.read()));
        return List.of(load(old, cell), new Stmt.Loop(origin, done, Exprs.TRUE, attempt, Stmt.Hint.NONE, false));
    }

    private static Expr as(Type wanted, Expr value) {
        return value.type().equals(wanted) ? value : Exprs.bitcast(value);
    }
}
