package dev.weft.processor.lower;

import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Keeps a helper as a function of its own where nothing is lost by that: it takes and returns primitives, touches no
 * memory, cannot fault and soon ends. Generated code is then shorter, and reads like the source.
 */
final class Routines {
    /** So that a routine is always one Java method that the JIT will compile. */
    private static final int LARGEST = 800;

    private final Lowering context;
    private final Signature signature;
    private final UnaryOperator<KernelIr> simplify;
    private final Map<MethodRef, Optional<Sized>> tried = new HashMap<>();

    private final Set<MethodRef> cold = new HashSet<>();

    private record Sized(Routine routine, int size) {}

    Routines(Lowering context, Signature signature, UnaryOperator<KernelIr> simplify) {
        this.signature = signature;
        this.simplify = simplify;
        this.context = context;
    }

    /** Empty if the method must be inlined. With constant arguments it is, so that its result is a constant too. */
    Optional<Value> call(ClassModel owner, ClassModel.Method method, List<Value> arguments) {
        List<Primitive> types = method.primitives();
        if (types == null
                || context.constants.isEvaluating()
                || arguments.stream().allMatch(a -> context.scalar(a) instanceof Expr.Constant)) {
            return Optional.empty();
        }
        if (tried.putIfAbsent(method.name(), Optional.empty()) == null) {
            tried.put(method.name(), attempt(owner, method, types));
        }
        return tried.getOrDefault(method.name(), Optional.empty()).map(sized -> {
            context.grow(sized.size());
            return new Value.Scalar(new Expr.Call(
                    sized.routine(), arguments.stream().map(context::scalar).toList()));
        });
    }

    /** Says that the method being lowered is seldom called. */
    void markCold() {
        cold.add(context.frame().method());
    }

    private Optional<Sized> attempt(ClassModel owner, ClassModel.Method method, List<Primitive> types) {
        List<Variable> parameters = IntStream.range(0, types.size())
                .mapToObj(i ->
                        new Variable(method.parameters().get(i).name(), Type.of(types.get(i)), Variable.Kind.PARAMETER))
                .toList();
        int sizeBefore = context.size();
        try {
            List<Argument> arguments = parameters.stream()
                    .<Argument>map(each -> new Argument.Scalar(each.name(), each))
                    .toList();
            List<Stmt> lowered = lower(owner, method, parameters);
            if (needsKernel(lowered, parameters)) {
                return Optional.empty();
            }
            KernelIr helper =
                    KernelIr.of(signature, context.code.origin(), arguments, null, 0, context.library, lowered);
            List<Stmt> body = simplify.apply(helper).body();
            int size = context.size() - sizeBefore;
            if (Flow.completes(body) || !isPure(body)) {
                return Optional.empty();
            }
            String name = owner.name().shortName() + "_" + method.name().name();
            Routine.Kind kind = cold.contains(method.name())
                    ? Routine.Kind.COLD
                    : owner.name().isLibrary() ? Routine.Kind.LIBRARY : Routine.Kind.USERS;
            return Stmts.walk(body, Stmt.Return.class)
                    .findFirst()
                    .map(exit -> new Routine(
                            name, kind, parameters, body, exit.value().type()))
                    .map(routine -> new Sized(routine, routine.isOpaque() ? 1 : size))
                    .filter(sized -> sized.size <= LARGEST);
        } catch (Refusal _) {
            // It may be fine with the caller's constants. If not, inlining refuses it again.
            return Optional.empty();
        } finally {
            context.grow(sizeBefore - context.size());
        }
    }

    private List<Stmt> lower(ClassModel owner, ClassModel.Method method, List<Variable> parameters) {
        Builder code = context.code;
        Term.Compute body = (Term.Compute) method.body();
        List<Value> arguments = parameters.stream()
                .<Value>map(parameter -> new Value.Scalar(parameter.read()))
                .toList();
        return code.capture(() -> context.calls.enter(owner, method, Value.Token.NOTHING, arguments, () -> {
                    context.frame()
                            .open(
                                    body.label(),
                                    value -> code.emit(new Stmt.Return(code.origin(), context.scalar(value))));
                    context.steps.run(body.body());
                    return body;
                }))
                .statements();
    }

    /** Arrays are resolved only with the whole kernel, and a constant that the JVM computes is an argument of that. */
    private static boolean needsKernel(List<Stmt> body, List<Variable> parameters) {
        return Stmts.has(body, Stmt.Store.class)
                || Stmts.walk(body)
                        .flatMap(Stmts::reads)
                        .anyMatch(read -> read.isParameter() && !parameters.contains(read));
    }

    static boolean isPure(List<Stmt> body) {
        return Stmts.expressions(body).noneMatch(Expr.Load.class::isInstance)
                && Stmts.walk(body).allMatch(stmt -> switch (stmt) {
                    case Stmt.Assign _, Stmt.If _, Stmt.Block _, Stmt.Exit _, Stmt.Return _ -> true;
                    case Stmt.Loop loop -> loop.brief();
                    default -> false;
                });
    }
}
