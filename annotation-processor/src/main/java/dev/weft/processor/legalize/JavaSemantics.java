package dev.weft.processor.legalize;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Spells out Java's meaning where a device's differs or is undefined. Afterwards shift counts are in range, no integer
 * is divided by 0 or -1, no NaN is converted to an integer, and {@code MIN} and {@code MAX} are for integers only.
 * Integer arithmetic still wraps and conversions still saturate: every target can say those directly.
 * What a target has with Java's meaning is left as it is.
 */
public final class JavaSemantics {
    private final Origin origin;
    private final Map<String, Routine> helpers = new HashMap<>();

    private final Predicate<Expr.Apply> hasInstruction;

    private JavaSemantics(Origin origin, Predicate<Expr.Apply> hasInstruction) {
        this.origin = origin;
        this.hasInstruction = hasInstruction;
    }

    public static KernelIr apply(KernelIr kernel) {
        return apply(kernel, _ -> false);
    }

    public static KernelIr apply(KernelIr kernel, Predicate<Expr.Apply> hasInstruction) {
        return kernel.withBody(Routine.rewriteThroughCalls(
                kernel.body(), new JavaSemantics(kernel.origin(), hasInstruction)::rewrite));
    }

    private Expr rewrite(Expr expr) {
        if (!(expr instanceof Expr.Apply apply) || hasInstruction.test(apply)) {
            return expr;
        }
        Type type = apply.type();
        if (apply.op().is(Op.Trait.SHIFT)) {
            return Exprs.binary(
                    apply.op(), apply.first(), Exprs.binary(Op.AND, apply.second(), Exprs.ofInt(type.bits() - 1)));
        }
        return switch (apply.op()) {
            case DIVIDE, REMAINDER ->
                type.isFloating() || (apply.second() instanceof Expr.Constant divisor && divisor.bits() != -1)
                        ? apply
                        : helper(apply, JavaSemantics::division);
            case CONVERT ->
                type.isInteger() && apply.first().type().isFloating()
                        ? helper(apply, plain -> Exprs.select(isNaN(plain.first()), Exprs.zero(type), plain))
                        : apply;
            case MIN, MAX ->
                type.isFloating()
                        ? helper(apply, plain -> extreme(plain.op() == Op.MIN, plain.first(), plain.second()))
                        : apply;
            case ABS -> type.isInteger() ? helper(apply, JavaSemantics::magnitude) : apply;
            case POW -> helper(apply, JavaSemantics::power);
            case GAMMA -> helper(apply, JavaSemantics::gamma);
            default -> apply;
        };
    }

    /** Calls a routine whose result is the definition, which is given the operation on the routine's parameters. */
    private Expr helper(Expr.Apply apply, Function<Expr.Apply, Expr> definition) {
        Type operand = apply.first().type();
        String name = apply.op() == Op.CONVERT
                ? operand + "_to_" + apply.type()
                : apply.op().name().toLowerCase(Locale.ROOT) + "_" + operand;
        Routine routine = helpers.computeIfAbsent(name, _ -> {
            List<Variable> parameters = Stream.of("a", "b")
                    .limit(apply.op().arity())
                    .map(parameter -> new Variable(parameter, operand, Variable.Kind.PARAMETER))
                    .toList();
            Expr result = definition.apply(new Expr.Apply(
                    apply.op(),
                    apply.type(),
                    parameters.stream().map(Variable::read).toList()));
            return new Routine(
                    "Java_" + name,
                    Routine.Kind.LIBRARY,
                    parameters,
                    List.of(new Stmt.Return(origin, result)),
                    apply.type());
        });
        return new Expr.Call(routine, apply.operands());
    }

    /** Dividing by -1 is multiplying by it. Zero gets here only unchecked or after a fault, and must not trap. */
    private static Expr division(Expr.Apply plain) {
        Expr a = plain.first();
        Expr b = plain.second();
        Expr traps = Exprs.or(equal(b, Exprs.zero(b.type())), equal(b, Exprs.integer(b.type(), -1)));
        return Exprs.select(
                traps, plain.op() == Op.DIVIDE ? Exprs.binary(Op.MULTIPLY, a, b) : Exprs.zero(a.type()), plain);
    }

    /** NaN wins, and equal values differ at most in the sign of zero. */
    static Expr extreme(boolean least, Expr a, Expr b) {
        Expr signed = Exprs.bitcast(Exprs.binary(least ? Op.OR : Op.AND, Exprs.bitcast(a), Exprs.bitcast(b)));
        Expr first = Exprs.or(Exprs.binary(least ? Op.LESS : Op.GREATER, a, b), isNaN(a));
        return Exprs.select(equal(a, b), signed, Exprs.select(first, a, b));
    }

    private static Expr magnitude(Expr.Apply plain) {
        Expr a = plain.first();
        return Exprs.select(a.is(Op.LESS, Exprs.zero(a.type())), Exprs.unary(Op.NEGATE, a), a);
    }

    /** C makes 1 to any power 1. */
    private static Expr power(Expr.Apply plain) {
        Type type = plain.type();
        Expr unit = equal(Exprs.unary(Op.ABS, plain.first()), Exprs.real(type, 1));
        Expr endless = equal(Exprs.unary(Op.ABS, plain.second()), Exprs.real(type, Double.POSITIVE_INFINITY));
        return Exprs.select(
                Exprs.or(isNaN(plain.second()), Exprs.and(unit, endless)), Exprs.real(type, Double.NaN), plain);
    }

    /** PoCL drops the sign of a result that underflows. It is negative above an odd integer. */
    private static Expr gamma(Expr.Apply plain) {
        Type type = plain.type();
        Expr half = Exprs.binary(Op.MULTIPLY, Exprs.unary(Op.FLOOR, plain.first()), Exprs.real(type, 0.5));
        Expr zero = Exprs.select(equal(half, Exprs.unary(Op.FLOOR, half)), Exprs.zero(type), Exprs.real(type, -0.0));
        return Exprs.select(equal(plain, Exprs.zero(type)), zero, plain);
    }

    private static Expr isNaN(Expr value) {
        return value.is(Op.NOT_EQUAL, value);
    }

    private static Expr equal(Expr left, Expr right) {
        return left.is(Op.EQUAL, right);
    }
}
