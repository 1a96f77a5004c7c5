package dev.weft.processor.target.ptx;

import dev.weft.processor.gpu.GpuCosts;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.InlinePtx;
import dev.weft.processor.target.TensorMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A kernel's function, or a routine's. The assembler inlines nothing, so routines are copied into their callers here. */
final class PtxFunction {
    private static final String RESULT = "%result";
    private static final Pattern PLACEHOLDER = Pattern.compile("([$@])(\\d+)");

    final Assembly code;

    private final PtxModule module;
    private final boolean fastMath;

    /** The registers that hold the answer to each query, and the start of each memory. */
    private final Map<Object, String> bindings = new HashMap<>();

    private long inlinedSize;

    PtxFunction(PtxModule module, boolean fastMath) {
        this.module = module;
        this.fastMath = fastMath;
        code = new Assembly(module::fileNumber);
    }

    void bind(Expr.Query query, String register) {
        bindings.put(query, register);
    }

    void bind(Memory memory, String register) {
        bindings.put(memory, register);
    }

    String answer(Expr.Query query) {
        return Objects.requireNonNull(bindings.get(query));
    }

    String start(Memory memory) {
        return Objects.requireNonNull(bindings.get(memory));
    }

    /** The operand in a register, if it is one that the module keeps in constant memory. */
    Optional<String> pooled(Expr operand) {
        return module.pool.addressOf(operand).map(address -> code.compute(Type.DOUBLE, "ld.const.f64", address));
    }

    /** Whether one instruction gives Java's minimum or maximum of this type. */
    boolean propagatesNaN(Type type) {
        return type == Type.FLOAT && module.capability >= InlinePtx.AMPERE;
    }

    void emit(Stmt.Intrinsic intrinsic, PtxExpressions expressions) {
        List<String> all = Stream.concat(
                        intrinsic.targets().stream().map(code::register),
                        intrinsic.operands().stream().map(expressions::register))
                .toList();
        if (intrinsic.instruction() instanceof InlinePtx inline) {
            code.emit(PLACEHOLDER.matcher(inline.text()).replaceAll(found -> {
                int number = Integer.parseInt(found.group(2));
                return Matcher.quoteReplacement(
                        found.group(1).equals("$")
                                ? all.get(number)
                                : start(inline.memories().get(number)));
            }));
            return;
        }
        int number = module.tensorMaps.indexOf((TensorMap) intrinsic.instruction());
        String maps = code.compute(Type.LONG, "cvta.param.u64", code.compute(Type.LONG, "mov.u64", Entry.MAPS));
        code.compute(all.getFirst(), "add.s64", maps, "" + number * TensorMap.BYTES);
        int form = module.tensorMaps.size() * TensorMap.BYTES + number * Integer.BYTES;
        code.compute(all.getLast(), "ld.param.b32", "[" + Entry.MAPS + "+" + form + "]");
    }

    boolean isConstant(Memory memory) {
        return module.aliasing.constant().contains(memory);
    }

    /** Emits a kernel's statements. */
    void run(List<Stmt> body) {
        new PtxStatements(code, new PtxExpressions(this, fastMath), true, _ -> code.emit("ret")).kernel(body);
    }

    /** Returns the whole definition of a routine. */
    String define(Routine routine, String name) {
        List<String> parameters = new ArrayList<>();
        for (Variable own : routine.parameters()) {
            String passed = "%in" + parameters.size();
            parameters.add(".reg " + passedAs(own.type()) + " " + passed);
            code.fromNumber(
                    code.register(own), own.type(), number -> code.emit("mov" + passedAs(own.type()), number, passed));
        }
        expand(routine, (expressions, value) -> {
            expressions.into(RESULT, PtxExpressions.asNumber(value));
            code.emit("ret");
        });
        return ".func (.reg " + passedAs(routine.result()) + " " + RESULT + ") " + name + "("
                + String.join(", ", parameters) + ")\n" + code.body(List.of());
    }

    private static String passedAs(Type type) {
        return Assembly.bits(type == Type.BOOLEAN ? Type.INT : type);
    }

    /** The library's functions count on every operation being rounded, whatever the kernel allows. */
    private void expand(Routine routine, BiConsumer<PtxExpressions, Expr> returner) {
        PtxExpressions expressions = new PtxExpressions(this, fastMath && !routine.isLibrary());
        new PtxStatements(code, expressions, !routine.isLibrary(), value -> returner.accept(expressions, value))
                .list(routine.body());
    }

    /** Only the kernel's own function can reach the launch and the buffers. Any call would also cost it a dozen registers,
     * and keep tensor cores from overlapping their work. */
    String call(String result, Expr.Call call, PtxExpressions caller) {
        Routine routine = call.routine();
        boolean needsKernel = routine.readsLaunch() || !routine.buffers().isEmpty();
        if (needsKernel
                || (!routine.isCold() && (module.capability > 0 || inlinedSize < GpuCosts.H100.inlinedSize()))) {
            inlinedSize += needsKernel ? 0 : Stmts.size(routine.body());
            return inline(
                    result,
                    routine,
                    call.operands().stream().map(caller::operand).toList());
        }
        String arguments = call.operands().stream()
                .map(operand -> caller.register(PtxExpressions.asNumber(operand)))
                .collect(Collectors.joining(", ", "(", ")"));
        return code.fromNumber(
                result,
                call.type(),
                number -> code.emit("call", "(" + number + ")", module.symbol(routine), arguments));
    }

    /** Copies share their registers: no routine is inside itself. */
    private String inline(String result, Routine routine, List<String> operands) {
        for (int i = 0; i < operands.size(); i++) {
            Variable parameter = routine.parameters().get(i);
            code.compute(code.register(parameter), "mov" + Assembly.bits(parameter.type()), operands.get(i));
        }
        boolean leavesEarly =
                routine.body().stream().filter(Stmt.Return.class::isInstance).count()
                        < Stmts.walk(routine.body(), Stmt.Return.class).count();
        Optional<String> end = leavesEarly ? Optional.of(code.fresh(routine.name() + "_end")) : Optional.empty();
        code.aside(() -> expand(routine, (expressions, value) -> {
            expressions.into(result, value);
            end.ifPresent(label -> code.emit("bra", label));
        }));
        end.ifPresent(code::place);
        return result;
    }
}
