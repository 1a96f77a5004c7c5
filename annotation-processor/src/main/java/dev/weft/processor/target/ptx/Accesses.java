package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Emits loads, stores and atomics. Each may run under a guard, outside which its address and operands are computed. */
final class Accesses {
    /** The guard of an instruction that always runs. */
    static final String ALWAYS = "";

    private final PtxFunction function;
    private final PtxExpressions expressions;
    private final Assembly code;

    Accesses(PtxFunction function, PtxExpressions expressions) {
        this.function = function;
        this.expressions = expressions;
        code = function.code;
    }

    /** Whether a guard can stand for a branch around the statement. */
    static boolean mayBeGuarded(Stmt stmt) {
        return Stmts.address(stmt).isPresent()
                && !(stmt instanceof Stmt.Atomic atomic && atomic.target() != null)
                && Stmts.operands(stmt).stream().allMatch(PtxExpressions::mayRunUnasked);
    }

    /** For a statement that has an address. */
    void emit(String guard, Stmt stmt) {
        switch (stmt) {
            case Stmt.Store s -> {
                String value = areHalves(s.address(), List.of(s.value()))
                        ? expressions.half(s.value())
                        : expressions.operand(PtxExpressions.asNumber(s.value()));
                code.emit(guard + "st" + scalar(s.address()), address(s.address()), value);
            }
            case Stmt.LoadVector s -> loadVector(guard, s);
            case Stmt.StoreVector s -> storeVector(guard, s);
            case Stmt.Atomic s -> atomic(guard, s);
            default -> throw new IllegalArgumentException("PTX has no " + stmt);
        }
    }

    String load(String result, Address at) {
        return code.fromNumber(
                result,
                at.type(),
                number -> code.emit(loader(at) + Operations.element(at.element()), number, address(at)));
    }

    /** Gives {@code otherwise} where the guard fails. */
    String loadIf(String guard, String result, Address at, Expr otherwise) {
        String address = address(at);
        return code.fromNumber(result, at.type(), number -> {
            expressions.into(number, PtxExpressions.asNumber(otherwise));
            code.emit(guard + loader(at) + Operations.element(at.element()), number, address);
        });
    }

    private String loader(Address at) {
        return "ld" + Operations.space(at.memory()) + (function.isConstant(at.memory()) ? ".nc" : "");
    }

    private static String scalar(Address at) {
        return Operations.space(at.memory()) + Operations.element(at.element());
    }

    /** How many lanes travel in one register. */
    private static int perRegister(Type.Vector vector) {
        return vector.bytes() < Integer.BYTES
                ? 1
                : Math.max(1, Integer.BYTES / vector.primitive().bytes());
    }

    private static String shape(Type.Vector vector) {
        int registers = vector.lanes() / perRegister(vector);
        return (registers == 1 ? "" : ".v" + registers)
                + Operations.element(registers == vector.lanes() ? vector.primitive() : Primitive.INT);
    }

    private static String braced(List<String> registers) {
        return registers.size() == 1 ? registers.getFirst() : "{" + String.join(", ", registers) + "}";
    }

    private void loadVector(String guard, Stmt.LoadVector load) {
        int parts = perRegister(load.vector());
        List<String> targets = load.targets().stream().map(code::register).toList();
        // A register that only a guarded instruction writes would be live from the kernel's start.
        List<String> registers = parts == 1
                ? targets
                : Stream.generate(() ->
                                guard.equals(ALWAYS) ? code.temporary(Type.INT) : expressions.register(Exprs.ofInt(0)))
                        .limit(targets.size() / parts)
                        .toList();
        code.emit(guard + loader(load.address()) + shape(load.vector()), braced(registers), address(load.address()));
        for (int i = 0; parts > 1 && i < targets.size(); i++) {
            unpack(
                    guard,
                    targets.get(i),
                    registers.get(i / parts),
                    load.address().element(),
                    i % parts);
        }
    }

    /** The assembler folds these forms of a short into the instruction that converts it as a half. */
    private void unpack(String guard, String target, String word, Primitive element, int part) {
        String sign = element == Primitive.CHAR ? ".u" : ".s";
        if (element == Primitive.BYTE) {
            // A digit for each byte of the result: 0 to 3 copy that byte, and 8 to b spread its sign.
            code.compute(target, guard + "prmt.b32", word, "0", "0x" + Integer.toHexString(0x8880 + 0x1111 * part));
        } else if (part == 0) {
            code.compute(target, guard + "cvt" + sign + "32" + sign + "16", word);
        } else {
            code.compute(target, guard + "shr" + sign + "32", word, "16");
        }
    }

    private void storeVector(String guard, Stmt.StoreVector store) {
        List<String> registers = store.values().stream()
                .gather(Gatherers.windowFixed(perRegister(store.vector())))
                .map(parts -> areHalves(store.address(), parts)
                        ? code.compute(
                                Type.INT,
                                "mov.b32",
                                braced(parts.stream().map(expressions::half).toList()))
                        : packed(parts.stream().map(expressions::register).toList()))
                .toList();
        code.emit(
                guard + "st" + Operations.space(store.address().memory()) + shape(store.vector()),
                address(store.address()),
                braced(registers));
    }

    private static boolean areHalves(Address at, List<Expr> values) {
        return at.element() == Primitive.SHORT && values.stream().allMatch(PtxExpressions::isHalf);
    }

    private String packed(List<String> parts) {
        return switch (parts.size()) {
            case 1 -> parts.getFirst();
            case 2 -> code.compute(Type.INT, "prmt.b32", parts.get(0), parts.get(1), "0x5410");
            default ->
                packed(List.of(
                        code.compute(Type.INT, "prmt.b32", parts.get(0), parts.get(1), "0x40"),
                        code.compute(Type.INT, "prmt.b32", parts.get(2), parts.get(3), "0x40")));
        };
    }

    /** An atomic that changes nothing reads the same cache as a relaxed load, which costs that cache far less. */
    private static boolean isPoll(Stmt.Atomic atomic) {
        return atomic.op() == AtomicOp.OR
                && atomic.address().memory().isGlobal()
                && atomic.operands().getFirst() instanceof Expr.Constant(Type _, long bits)
                && bits == 0;
    }

    private void atomic(String guard, Stmt.Atomic atomic) {
        Address address = atomic.address();
        AtomicOp op = isPoll(atomic) ? AtomicOp.LOAD : atomic.op();
        String[] operands = Stream.concat(
                        Stream.of(address(address)),
                        atomic.operands().stream().limit(op.arity()).map(expressions::operand))
                .toArray(String[]::new);
        Variable target = atomic.target();
        boolean canDiscard = target == null && op != AtomicOp.EXCHANGE && op != AtomicOp.COMPARE_AND_EXCHANGE;
        String instruction = switch (op) {
            case LOAD -> "ld.relaxed.gpu" + scalar(address);
            case LOAD_ACQUIRE -> "ld.acquire.gpu" + scalar(address);
            case STORE_RELEASE -> "st.release.gpu" + scalar(address);
            default ->
                (canDiscard ? "red" : "atom")
                        + Operations.space(address.memory())
                        + Operations.atomic(op, address.type());
        };
        if (canDiscard && op.arity() > 0) {
            code.emit(guard + instruction, operands);
        } else {
            code.compute(
                    target == null ? code.temporary(address.type()) : code.register(target),
                    guard + instruction,
                    operands);
        }
    }

    /** The operand of an access, in brackets. */
    private String address(Address address) {
        Memory memory = address.memory();
        int bytes = address.step();
        String start = function.start(memory);
        long offset = 0;
        for (Expr term : terms(address.index().toLong())) {
            if (term instanceof Expr.Constant constant
                    && fits(constant.bits(), bytes)
                    && fits(offset + constant.bits(), bytes)) {
                offset += constant.bits();
            } else {
                Expr index = memory.space().isLocal() ? term.toInt() : Exprs.unwidened(term);
                start = code.advance(memory, start, expressions.register(index), index.type(), bytes);
            }
        }
        return "[" + start + (offset == 0 ? "" : "+" + offset * bytes) + "]";
    }

    /** Splits off the constants and the ints of a sum, since one instruction widens, scales and adds an int. */
    private static List<Expr> terms(Expr index) {
        return index instanceof Expr.Apply sum
                        && sum.op().wrapping() == Op.ADD
                        && sum.operands().stream()
                                .anyMatch(term -> term instanceof Expr.Constant
                                        || Exprs.unwidened(term).type() == Type.INT)
                ? sum.operands().stream().flatMap(term -> terms(term).stream()).toList()
                : List.of(index);
    }

    private static boolean fits(long offset, int bytes) {
        return offset > Integer.MIN_VALUE / bytes && offset < Integer.MAX_VALUE / bytes;
    }
}
