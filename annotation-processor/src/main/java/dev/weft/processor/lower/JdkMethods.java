package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Folding;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's methods, and their kin in Weft. Those that no device has an instruction for are in Weft's library. */
final class JdkMethods {
    private static final Pattern SUPPORTED = Pattern.compile(
            "java\\.lang\\.(?:Strict)?(Math|Integer|Long|Float|Double|Byte|Short|Character|Boolean)|dev\\.weft\\.(?:Float|Double)Math");
    private static final Pattern UNBOX = Pattern.compile("(boolean|byte|short|char|int|long|float|double)Value\\(\\)");

    private final Lowering context;

    JdkMethods(Lowering context) {
        this.context = context;
    }

    static boolean covers(ClassRef owner) {
        return owner.isJdk() || SUPPORTED.matcher(owner.binaryName()).matches();
    }

    Value callStatic(MethodRef method, List<Value> arguments) {
        Optional<Value> helper = switch (method.owner().binaryName()) {
            case "java.util.Objects" -> objects(method, arguments);
            case "java.lang.System" -> context.arrays.call(method, arguments);
            case "java.util.Arrays" -> context.arrays.call(method, arguments).or(() -> arrays(method, arguments));
            default ->
                isFunction(method)
                        ? callLibrary(
                                "FunctionMethods",
                                method.name() + method.owner().shortName(),
                                method.parameters(),
                                arguments)
                        : Optional.empty();
        };
        if (helper.isPresent()) {
            return helper.get();
        }
        Matcher owner = SUPPORTED.matcher(method.owner().binaryName());
        if (!owner.matches()
                || !arguments.stream()
                        .flatMap(argument -> argument.cases().stream())
                        .allMatch(
                                argument -> argument.isNull() || Value.Box.unwrap(argument) instanceof Value.Scalar)) {
            throw context.calls.hostOnly(method);
        }
        List<Expr> operands = arguments.stream().map(context::scalar).toList();
        boolean isMath = owner.group(1) == null || owner.group(1).equals("Math");
        Optional<Expr> instruction =
                operands.isEmpty() ? Optional.empty() : isMath ? math(method, operands) : bits(method.name(), operands);
        if (instruction.isPresent()) {
            return new Value.Scalar(instruction.get());
        }
        ClassRef library = Calls.libraryClass(homeOf(method, owner.group(1)));
        if (context.classes.get(library).method(method.key()).isEmpty()) {
            throw context.calls.hostOnly(method);
        }
        int sizeBefore = context.size();
        Value result = context.calls.callStatic(new MethodRef(library, method.name(), method.parameters()), arguments);
        if (operands.stream().allMatch(Expr.Constant.class::isInstance)) {
            // It was inlined only to be folded.
            context.grow(sizeBefore - context.size());
        }
        return result;
    }

    private Optional<Value> objects(MethodRef method, List<Value> arguments) {
        return switch (method.name()) {
            case "requireNonNull" -> Optional.of(context.references.require(arguments.getFirst()));
            case "checkIndex" -> {
                Expr index = context.scalar(arguments.getFirst());
                Expr length = context.scalar(arguments.getLast()).toLong();
                context.code.checkIndex(
                        "Objects.checkIndex", index.toLong(), Exprs.binary(Op.MAX, length, Exprs.ofLong(0)));
                yield Optional.of(new Value.Scalar(index));
            }
            default -> callLibrary("ObjectsMethods", method.name(), method.parameters(), arguments);
        };
    }

    /** Values carry their own types here, so the method for objects serves every overload. */
    private Optional<Value> arrays(MethodRef method, List<Value> arguments) {
        return callLibrary(
                "ArraysMethods",
                method.name(),
                method.parameters().replaceAll("[^,]+\\[]", "java.lang.Object[]"),
                arguments);
    }

    /** A default method of {@code java.util.function}. */
    Optional<Value> callDefault(Value self, MethodRef method, List<Value> arguments) {
        String parameters = method.owner().binaryName() + (arguments.isEmpty() ? "" : "," + method.parameters());
        return isFunction(method)
                ? callLibrary(
                        "FunctionMethods",
                        method.name(),
                        parameters,
                        Stream.concat(Stream.of(self), arguments.stream()).toList())
                : Optional.empty();
    }

    private static boolean isFunction(MethodRef method) {
        return method.owner().binaryName().startsWith("java.util.function.");
    }

    private Optional<Value> callLibrary(String simpleName, String name, String parameters, List<Value> arguments) {
        MethodRef method = new MethodRef(Calls.libraryClass(simpleName), name, parameters);
        return context.classes
                .get(method.owner())
                .method(method.key())
                .map(_ -> context.calls.callStatic(method, arguments));
    }

    private static String homeOf(MethodRef method, @Nullable String owner) {
        if (Op.mathMethod(method.name())
                .filter(op -> op.is(Op.Trait.APPROXIMATE))
                .isPresent()) {
            return "Transcendentals";
        }
        return (isStrict(method) && method.name().equals("copySign") ? "StrictMath" : owner) + "Methods";
    }

    private static boolean isStrict(MethodRef method) {
        return method.owner().binaryName().equals("java.lang.StrictMath");
    }

    private Optional<Expr> math(MethodRef method, List<Expr> operands) {
        Type type = operands.getFirst().type();
        return Op.mathMethod(method.name())
                .flatMap(op -> op.is(Op.Trait.APPROXIMATE)
                        ? approximate(method, new Expr.Apply(op, type, operands))
                        : Optional.of(Exprs.apply(op, type, operands)));
    }

    /** Empty where it is the library's, which gives the same bits on every device. */
    private Optional<Expr> approximate(MethodRef method, Expr.Apply apply) {
        if (isStrict(method)) {
            throw context.refuse("devices do not give the exact results that " + method + " promises; call Math."
                    + method.name() + " to accept their error bound");
        }
        if (!context.constants.isEvaluating()) {
            return context.fastMath ? Optional.of(apply) : Optional.empty();
        }
        // On the host, an initialiser calls the JVM for a method of Math, and otherwise the library.
        if (!method.owner().isJdk() || !apply.operands().stream().allMatch(Expr.Constant.class::isInstance)) {
            return Optional.empty();
        }
        context.constants.approximate();
        return Optional.of(Folding.evaluate(apply));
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
                            case "equals(java.lang.Object)" -> context.references.same(self, arguments.getFirst());
                            case "compareTo(java.lang.Enum)", "compareTo(java.lang.Object)" ->
                                Exprs.binary(
                                        Op.SUBTRACT,
                                        self.ordinal(),
                                        context.references
                                                .require(context.casts.cast(self.type(), arguments.getFirst()))
                                                .leaves()
                                                .getFirst());
                            case "name()" -> throw context.calls.hostOnly(method);
                            case "hashCode()" ->
                                context.scalar(context.objectMethods
                                        .call(self, method, arguments)
                                        .orElseThrow());
                            default -> null;
                        })
                .map(Value.Scalar::new);
    }
}
