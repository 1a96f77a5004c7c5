package dev.weft.processor.lower;

import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Lowers one kernel. */
public final class KernelLowering {
    private final Lowering context;
    private final List<Argument> arguments = new ArrayList<>();

    /**
     * A kernel, and what it took from other files.
     *
     * @param subGroupCalls the methods of {@code SubGroup} that the user's code calls, with all shuffles as one
     * @param outline if the kernel may assume a size of sub-group, its code with Weft's own operations left unexpanded
     */
    public record Result(
            KernelIr kernel, Dependencies dependencies, Set<String> subGroupCalls, Optional<KernelIr> outline) {}

    private KernelLowering(Lowering context) {
        this.context = context;
    }

    /** Throws {@link Refusal} at the first thing that the language does not allow. Each helper that stays a routine is simplified. */
    public static Result lower(
            Signature signature, ClassModel home, ClassFinder finder, UnaryOperator<KernelIr> simplify) {
        Result result = lower(signature, home, finder, simplify, false);
        Set<String> calls = result.subGroupCalls;
        if (signature.options().subGroupSize() > 0
                || calls.contains("size")
                || Collections.disjoint(calls, Set.of("shuffle", "broadcast", "ballot"))) {
            return result;
        }
        KernelIr outline = lower(signature, home, finder, simplify, true).kernel;
        return new Result(result.kernel, result.dependencies, calls, Optional.of(outline));
    }

    private static Result lower(
            Signature signature,
            ClassModel home,
            ClassFinder finder,
            UnaryOperator<KernelIr> simplify,
            boolean outlines) {
        ClassModel.Method method = home.method(signature.method().key()).orElseThrow();
        Origin origin = new Origin(method.position(), signature.method().toString(), null);
        Lowering context = new Lowering(signature, finder, home, origin, simplify);
        context.itemMethods.setOutlines(outlines);
        KernelLowering lowering = new KernelLowering(context);

        Builder.Fragment<Value> body = context.code.capture(() -> {
            List<Value> values = new ArrayList<>(List.of(Value.Token.ITEM));
            signature.parameters().forEach(parameter -> values.add(lowering.parameter("", parameter)));
            return context.calls.inline(home, method, Value.Token.NOTHING, values);
        });
        KernelIr kernel = KernelIr.of(
                signature,
                origin,
                lowering.arguments,
                context.itemMethods.needsIntX(),
                context.size(),
                context.library,
                context.unset.prove(context.choices.resolve(body.statements())));
        return new Result(
                kernel, context.classes.dependencies(), context.itemMethods.subGroupCalls(), Optional.empty());
    }

    private Value parameter(String prefix, Signature.Parameter parameter) {
        String name = prefix + parameter.name();
        return switch (parameter) {
            case Signature.Scalar(String _, Primitive type) ->
                new Value.Scalar(
                        type == Primitive.BOOLEAN
                                ? scalar(name, Type.INT).is(Op.NOT_EQUAL, 0)
                                : scalar(name, Type.of(type)));
            case Signature.Choice choice ->
                new Value.Ordinal(context.classes.use(choice.type()), scalar(name, Type.INT));
            case Signature.Array array -> array(name, array);
            case Signature.Aggregate record -> {
                requirePlainAccessors(record);
                yield new Value.Struct(
                        record.type(),
                        record.components().stream()
                                .map(Signature.Parameter::name)
                                .toList(),
                        record.components().stream()
                                .map(component -> parameter(name + ".", component))
                                .toList());
            }
        };
    }

    /** The launcher can read a record only through its accessors, and the kernel would apply them a second time. */
    private void requirePlainAccessors(Signature.Aggregate record) {
        ClassModel model = context.classes.get(record.type());
        for (Signature.Parameter component : record.components()) {
            if (model.method(component.name() + "()").isPresent()) {
                throw context.refuse("a record that is passed to a kernel cannot declare its own accessor; rename "
                        + record.type().shortName() + "." + component.name() + "()");
            }
        }
    }

    private Expr scalar(String name, Type type) {
        Variable variable = new Variable(name, type, Variable.Kind.PARAMETER);
        arguments.add(new Argument.Scalar(name, variable));
        return variable.read();
    }

    private Value array(String name, Signature.Array parameter) {
        int rank = parameter.type().rank();
        TypeRef struct = parameter.struct();
        Shape shape = struct == null ? Shapes.of(parameter.type().content()) : context.shapes.of(struct);
        Variable offset = word(name + "_offset");
        Variable length = word(name + (rank == 0 ? "_length" : "_span"));
        List<Variable> extents = IntStream.range(0, rank)
                .mapToObj(axis -> word(name + "_extent" + axis))
                .toList();
        List<Variable> strides = IntStream.range(0, rank)
                .mapToObj(axis -> word(name + "_stride" + axis))
                .toList();
        Memory memory = new Memory(name, Memory.Space.GLOBAL, shape.element(), shape.bytes(), length.read(), List.of());
        arguments.add(new Argument.Array(name, memory, offset, length, extents, strides));

        List<ArrayValue.Axis> axes = rank == 0
                ? ArrayValue.dense(List.of(length.read()))
                : IntStream.range(0, rank)
                        .mapToObj(axis -> new ArrayValue.Axis(
                                extents.get(axis).read(), strides.get(axis).read()))
                        .toList();
        return context.choices.whole(memory, shape, axes, offset.read(), 0);
    }

    private static Variable word(String name) {
        return new Variable(name, Type.LONG, Variable.Kind.PARAMETER);
    }
}
