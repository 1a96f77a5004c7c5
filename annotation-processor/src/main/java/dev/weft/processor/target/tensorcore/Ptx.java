package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.InlinePtx;
import dev.weft.processor.tile.Emitter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Emits instructions by their text, in which operands are numbered as {@link InlinePtx} says. */
record Ptx(Emitter code, int capability) {
    boolean isHopper() {
        return capability == InlinePtx.HOPPER;
    }

    void run(String text, Expr... operands) {
        emit(text, List.of(), List.of(operands));
    }

    void emit(String text, List<Variable> targets, List<Expr> operands) {
        code.emit(new Stmt.Intrinsic(code.origin(), new InlinePtx(text, capability, List.of()), targets, operands));
    }

    /** For an instruction that reads its targets too. Its other operands are numbered from after those. */
    void update(String text, List<Variable> targets, List<Expr> operands) {
        emit(
                text,
                targets,
                Stream.concat(operands.stream(), targets.stream().map(Variable::read))
                        .toList());
    }

    Expr value(String name, Type type, String text, Expr... operands) {
        Variable result = Variable.value(name, type);
        emit(text, List.of(result), List.of(operands));
        return result.read();
    }

    /** An {@code int} for shared memory, and a {@code long} for global. */
    Expr startOf(Memory memory) {
        Type type = memory.isGlobal() ? Type.LONG : Type.INT;
        Variable start = Variable.value("start", type);
        InlinePtx move = new InlinePtx("mov.b" + type.bits() + " $0, @0", capability, List.of(memory));
        code.emit(new Stmt.Intrinsic(code.origin(), move, List.of(start), List.of()));
        return start.read();
    }

    /** The value in the lane whose number differs by these bits. */
    Expr butterfly(Expr value, int bits) {
        return value("other", value.type(), "shfl.sync.bfly.b32 $0, $1, " + bits + ", 31, 0xffffffff", value);
    }

    void warpBarrier() {
        run("bar.warp.sync 0xffffffff");
    }

    /** Lets tensor cores, which have their own path to shared memory, see what this thread has written there. */
    void publish() {
        if (isHopper()) {
            run("fence.proxy.async.shared::cta");
        }
    }

    /** So many operands in braces. */
    static String vector(int first, int count) {
        return IntStream.range(first, first + count).mapToObj(i -> "$" + i).collect(Collectors.joining(", ", "{", "}"));
    }

    static String typeOf(Type.Tile factor) {
        return switch (factor.content()) {
            case HALF -> "f16";
            case BFLOAT16 -> "bf16";
            default -> "s8";
        };
    }
}
