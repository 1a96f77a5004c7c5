package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.expression;

import dev.weft.FloatMath;
import dev.weft.Philox;
import dev.weft.test.fuzz.Program.Helper;
import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random calls: of the library, helpers, accessors, atomics and lambdas. */
record Calls(Program program) {
    /** Functions that round differently on each device, may throw, or show the sign or payload of a NaN. */
    private static final Pattern UNFIT = Pattern.compile(
            "a?(sin|cos|tan)[h2]?|(exp|log)(2|10|m1|1p)?|pow|cbrt|hypot|rsqrt|erfc?|gamma|.*Exact|clamp|.*Raw.*|copySign|floatToFloat16");

    private static final Pattern DIVIDES = Pattern.compile(".*(Div|Mod)|(divide|remainder)Unsigned");

    private static final Map<Primitive, List<Method>> LIBRARY = Stream.of(
                    Math.class,
                    Integer.class,
                    Long.class,
                    Float.class,
                    Double.class,
                    Byte.class,
                    Short.class,
                    Boolean.class,
                    FloatMath.class,
                    Philox.class)
            .flatMap(owner -> Stream.of(owner.getMethods()))
            .filter(Calls::isFit)
            .sorted(Comparator.comparing(Method::toString))
            .collect(Collectors.groupingBy(method -> Primitive.of(method.getReturnType())));

    void offer(Dice.Choice choice, Type type, Scope scope, int depth) {
        List<Helper> helpers = program.helpers.stream()
                .filter(helper -> helper.result().equals(type) && canCall(helper, scope))
                .toList();
        List<Type.Struct> owners = program.records.stream()
                .filter(owner -> owner.components().contains(type))
                .toList();
        List<Buffer> atomic = scope.buffersOf(type).stream()
                .filter(buffer -> buffer.hasAtomics() || buffer.isPacked())
                .toList();
        choice.addIf(!helpers.isEmpty(), 5, () -> expression(type, "#", helper(dice().pick(helpers), scope, depth)))
                .addIf(!owners.isEmpty(), 2, () -> accessor(dice().pick(owners), type, scope, depth))
                .addIf(!scope.buffersOf(type).isEmpty(), 1, () -> program.expressions.load(type, scope, depth))
                .addIf(!atomic.isEmpty(), 1, () -> atomic(dice().pick(atomic), scope, depth));
        if (type instanceof Primitive primitive) {
            choice.addIf(
                            LIBRARY.containsKey(type),
                            primitive.isPromoted() ? 6 : 1,
                            () -> library(primitive, scope, depth))
                    .addIf(primitive.isPromoted(), 1, () -> lambda(primitive, scope, depth))
                    .addIf(primitive.isPromoted(), 1, () -> generic(primitive, scope, depth));
        }
    }

    boolean canCall(Helper helper, Scope scope) {
        return scope.buffers().containsAll(helper.buffers())
                && helper.parameters().stream()
                        .allMatch(type -> !(type instanceof Type.Array)
                                || !arrays(type, scope).isEmpty());
    }

    Code helper(Helper helper, Scope scope, int depth) {
        List<Object> arguments = new ArrayList<>();
        for (Type type : helper.parameters()) {
            arguments.add(
                    type instanceof Type.Array
                            ? dice().pick(arrays(type, scope)).name()
                            : program.mixes.assignable(type, scope, depth));
        }
        if (!helper.buffers().isEmpty()) {
            arguments.add("row");
            arguments.addAll(helper.buffers());
        }
        Code receiver = helper.hasReceiver() ? Code.of("#.", arguments.removeFirst()) : Code.of("");
        return Code.of("##(#)", receiver, helper.name(), Code.commas(arguments));
    }

    private Code library(Primitive type, Scope scope, int depth) {
        Method method = dice().pick(LIBRARY.get(type));
        List<Code> arguments = new ArrayList<>();
        for (Class<?> parameter : method.getParameterTypes()) {
            boolean divisor =
                    arguments.size() == 1 && DIVIDES.matcher(method.getName()).matches();
            arguments.add(
                    divisor
                            ? program.expressions.divisor(Primitive.of(parameter), scope, depth)
                            : program.expressions.of(Primitive.of(parameter), scope, depth));
        }
        return expression(
                type, "#.#(#)", method.getDeclaringClass().getSimpleName(), method.getName(), Code.commas(arguments));
    }

    private Code accessor(Type.Struct owner, Type type, Scope scope, int depth) {
        int component = dice().oneIn(2)
                ? owner.components().indexOf(type)
                : owner.components().lastIndexOf(type);
        return expression(type, "#.c#()", program.expressions.of(owner, scope, depth), component);
    }

    /** On the item's own row, so that the old value is known. */
    private Code atomic(Buffer buffer, Scope scope, int depth) {
        Primitive type = buffer.element;
        String operation = type.isIntegral() && dice().oneIn(2)
                ? dice().pick("And", "Or", "Xor", "CompareAndExchange")
                : buffer.isPacked() ? "Add" : dice().pick("Add", "Min", "Max", "Exchange");
        int operands = operation.startsWith("Compare") ? 2 : 1;
        return expression(
                type,
                "#.atomic#(row + #, #)",
                buffer,
                operation,
                program.expressions.index(scope, depth),
                Code.commas(dice().repeat(operands, operands, () -> program.expressions.of(type, scope, depth))));
    }

    /** Through one of the number types, and a helper that is generic over them. */
    private Code generic(Primitive type, Scope scope, int depth) {
        String like = dice().pick(
                        "new I8((byte) 0)",
                        "new I16((short) 0)",
                        "new I32(0)",
                        "new I64(0)",
                        "F16.of(0)",
                        "BF16.of(0)",
                        "new F32(0)",
                        "new F64(0)");
        List<Code> operands = dice().repeat(
                        2,
                        2,
                        () -> Code.of("#.valueOf(#)", like, program.expressions.of(program.promoted(), scope, depth)));
        return expression(
                type,
                "blend(#, (p$, q$) -> #, #).#Value()",
                Code.commas(operands),
                dice().pick(
                                "p$.plus(q$)",
                                "p$.minus(q$.abs())",
                                "p$.times(q$)",
                                "p$.min(q$.negate())",
                                "p$.atMost(q$) ? q$.least() : p$.max(q$)"),
                program.expressions.leaf(Primitive.INT, scope),
                type);
    }

    private Code lambda(Primitive type, Scope scope, int depth) {
        return expression(
                type,
                "twice#(#, #, #)",
                type.capitalized(),
                program.expressions.of(type, scope, depth),
                program.expressions.leaf(type, scope),
                function(type, scope, depth));
    }

    private Code function(Primitive type, Scope scope, int depth) {
        if (dice().oneIn(4)) {
            return Code.of(dice().pick(
                            "Math::min",
                            "Math::max",
                            (type == Primitive.INT ? "Integer" : type.capitalized()) + "::sum"));
        }
        Variable left = new Variable(program.variableName(), type, true);
        Variable right = new Variable(program.variableName(), type, false);
        Scope body = scope.lambda().with(left).with(right);
        if (dice().oneIn(3)) {
            body.withJump(from -> Code.of("return #;", program.expressions.leaf(type, from)));
            return Code.of(
                    "(#, #) -> {\n#return #;\n}",
                    left.name(),
                    right.name(),
                    program.statements.block(body, 1, 2, depth),
                    program.mixes.assignable(type, body, depth));
        }
        if (type == Primitive.DOUBLE && dice().oneIn(2)) {
            return Code.of("(#, #) -> #", left.name(), right.name(), program.mixes.any(body, depth));
        }
        return Code.of(
                "(#, #) -> # - #",
                left.name(),
                right.name(),
                program.expressions.of(type, body, depth),
                dice().pick(left.name(), right.name()));
    }

    private static List<Variable> arrays(Type type, Scope scope) {
        return scope.variables(variable -> variable.type().equals(type) && variable.writable());
    }

    private static boolean isFit(Method method) {
        return Modifier.isStatic(method.getModifiers())
                && method.getReturnType().isPrimitive()
                && method.getParameterCount() > 0
                && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive)
                && !UNFIT.matcher(method.getName()).matches();
    }

    private Dice dice() {
        return program.dice;
    }
}
