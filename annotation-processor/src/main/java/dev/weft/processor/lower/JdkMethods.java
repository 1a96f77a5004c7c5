package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Folding;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Primitive;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JDK's methods, and {@code FloatMath}'s. Those that no device has an instruction for are in Weft's library. */
final class JdkMethods {
    private static final Pattern SUPPORTED = Pattern.compile(
            "java\\.lang\\.(?:Strict)?(Math|Integer|Long|Float|Double|Byte|Short|Character|Boolean)|dev\\.weft\\.FloatMath");
    private static final Pattern UNBOX = Pattern.compile("(boolean|byte|short|char|int|long|float|double)Value\\(\\)");

    private final Lowering context;

    JdkMethods(Lowering context) {
        this.context = context;
    }

    Value callStatic(MethodRef method, List<Value> arguments) {
        Matcher owner = SUPPORTED.matcher(method.owner().binaryName());
        if (!owner.matches() || !arguments.stream().allMatch(Value.Scalar.class::isInstance)) {
            throw context.calls.hostOnly(method);
        }
        List<Expr> operands = arguments.stream().map(context::scalar).toList();
        boolean isMath = owner.group(1) == null || owner.group(1).equals("Math");
        Optional<Expr> instruction = isMath ? math(method, operands) : bits(method.name(), operands);
        if (instruction.isPresent()) {
            return new Value.Scalar(instruction.get());
        }
        boolean differsFromMath = isStrict(method) && method.name().equals("copySign");
        ClassRef library = Calls.libraryClass((differsFromMath ? "StrictMath" : owner.group(1)) + "Methods");
        if (owner.group(1) == null
                || context.classes.get(library).method(method.key()).isEmpty()) {
            throw context.calls.hostOnly(method);
        }
        return context.calls.callStatic(new MethodRef(library, method.name(), method.parameters()), arguments);
    }

    private static boolean isStrict(MethodRef method) {
        return method.owner().binaryName().equals("java.lang.StrictMath");
    }

    private Optional<Expr> math(MethodRef method, List<Expr> operands) {
        return Op.mathMethod(method.name()).map(op -> {
            if (op.isApproximate() && isStrict(method)) {
                throw context.refuse("devices do not give the exact results that " + method + " promises; call Math."
                        + method.name() + " to accept their error bound");
            }
            Expr result = Exprs.apply(op, operands.getFirst().type(), operands);
            return context.constants.isEvaluating()
                            && result instanceof Expr.Apply apply
                            && operands.stream().allMatch(Expr.Constant.class::isInstance)
                    ? Folding.evaluate(apply)
                    : result;
        });
    }

    private static Optional<Expr> bits(String method, List<Expr> operands) {
        return Optional.ofNullable(
                switch (method) {
                    case "valueOf" -> operands.getFirst();
                    case "bitCount" -> Exprs.apply(Op.BIT_COUNT, Type.INT, operands);
                    case "numberOfLeadingZeros" -> Exprs.apply(Op.LEADING_ZEROS, Type.INT, operands);
                    case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble" ->
                        Exprs.bitcast(operands.getFirst());
                    default -> null;
                });
    }

    Optional<Value> callOnBox(Expr box, MethodRef method) {
        Matcher unbox = UNBOX.matcher(method.key());
        return unbox.matches()
                ? Optional.of(new Value.Scalar(
                        Exprs.cast(Primitive.valueOf(unbox.group(1).toUpperCase(Locale.ROOT)), box)))
                : Optional.empty();
    }

    /** The final methods of {@code Enum}, whichever type they are called through. */
    Optional<Value> callOnEnum(Value.Ordinal self, MethodRef method, List<Value> arguments) {
        return Optional.ofNullable(
                        switch (method.key()) {
                            case "ordinal()" -> self.ordinal();
                            case "equals(java.lang.Object)" ->
                                context.operators.apply(Operator.EQUAL, self, arguments.getFirst());
                            case "compareTo(java.lang.Enum)", "compareTo(java.lang.Object)" ->
                                context.operators.apply(Operator.SUBTRACT, self, arguments.getFirst());
                            case "name()", "hashCode()" -> throw context.calls.hostOnly(method);
                            default -> null;
                        })
                .map(Value.Scalar::new);
    }
}
