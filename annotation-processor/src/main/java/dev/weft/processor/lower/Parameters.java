package dev.weft.processor.lower;

import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The kernel's arguments: those that its launcher passes, then those that the run time adds. */
final class Parameters {
    private final Lowering context;
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Memory> declaredArrays = new ArrayList<>();
    private final List<Variable> presences = new ArrayList<>();

    Parameters(Lowering context) {
        this.context = context;
    }

    List<Argument> arguments() {
        return arguments;
    }

    /** Of an array that the launcher passes. */
    Optional<Integer> numberOf(Memory memory) {
        return Optional.of(declaredArrays.indexOf(memory)).filter(number -> number >= 0);
    }

    /** The names are those of the method's model, since a template's class file may have none. */
    List<Value> declare(List<Signature.Parameter> parameters, List<Local> names) {
        List<Value> values = IntStream.range(0, parameters.size())
                .mapToObj(i -> declare(names.get(i).name(), parameters.get(i), false))
                .toList();
        presences.forEach(flag -> arguments.add(new Argument.Scalar(flag.name(), flag)));
        // A factory may add arguments, which come after the launcher's.
        return IntStream.range(0, values.size())
                .mapToObj(i -> parameters.get(i) instanceof Signature.Specialized specialized
                        ? resultOf(specialized.factory(), ((Value.Struct) values.get(i)).fields())
                        : values.get(i))
                .toList();
    }

    private Value resultOf(MethodRef factory, List<Value> values) {
        ClassModel owner = context.classes.get(factory.owner());
        return context.calls.inline(owner, owner.method(factory.key()).orElseThrow(), Value.Token.NOTHING, values);
    }

    private Value components(String name, ClassRef type, List<Signature.Parameter> components, boolean mayBeAbsent) {
        return new Value.Struct(
                type,
                components.stream().map(Signature.Parameter::name).toList(),
                components.stream()
                        .map(component -> declare(name + "." + component.name(), component, mayBeAbsent))
                        .toList());
    }

    /** A parameter {@code mayBeAbsent} if it is part of one case of a sealed interface. */
    private Value declare(String name, Signature.Parameter parameter, boolean mayBeAbsent) {
        return switch (parameter) {
            case Signature.Open _ -> throw new IllegalArgumentException("a template has no code");
            case Signature.Specialized value -> components(name, value.factory().owner(), value.parameters(), false);
            case Signature.Scalar(String _, Primitive type, boolean isBoxed) ->
                isBoxed ? new Value.Box(type, scalar(name, type)) : new Value.Scalar(scalar(name, type));
            case Signature.Elements all -> {
                Expr length = scalar(name + ".length", Primitive.INT);
                yield ArgumentArrays.of(
                        all.isExact() ? Exprs.ofInt(all.room()) : length,
                        IntStream.range(0, all.room())
                                .mapToObj(i -> declare(name + "[" + i + "]", all.element(), !all.isExact()))
                                .toList());
            }
            case Signature.Choice choice -> ordinal(name, choice.type());
            case Signature.Array array -> declareArray(name, array, mayBeAbsent);
            case Signature.Aggregate record -> {
                requirePlainAccessors(record);
                requireCopyable(record);
                yield components(name, record.type(), record.components(), mayBeAbsent);
            }
            case Signature.Variants(String _, ClassRef type, List<Signature.Variant> cases) -> {
                context.classes.useCases(
                        type, cases.stream().map(Signature.Variant::type).toList());
                Expr tag = scalar(name, Primitive.INT);
                yield Value.Union.tagged(
                        tag,
                        cases.stream()
                                .map(each -> declare(name + "." + each.value().name(), each.value(), true))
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

    /** A launcher makes such a record again, around a copy of the array, for code that runs after it has returned. */
    private void requireCopyable(Signature.Aggregate record) {
        if (record.holdsJavaArray()
                && !Constructors.keepsArguments(Constructors.canonical(context.classes.get(record.type())))) {
            throw context.refuse("a launch copies a record that holds a Java array, so the constructor of "
                    + record.type().shortName()
                    + " may only check its arguments; move other work into a static factory,"
                    + " and add @DeviceCode if it is in another file");
        }
    }

    private Value declareArray(String name, Signature.Array parameter, boolean mayBeAbsent) {
        int rank = parameter.type().rank();
        TypeRef struct = parameter.struct();
        Shape shape = struct == null ? Shapes.of(parameter.type().content()) : context.shapes.ofStored(struct);
        Argument.Array argument = array(name, shape.element(), shape.bytes(), rank);
        List<ArrayValue.Axis> axes = rank == 0
                ? ArrayValue.dense(List.of(argument.length().read()))
                : IntStream.range(0, rank)
                        .mapToObj(axis -> new ArrayValue.Axis(
                                argument.extents().get(axis).read(),
                                argument.strides().get(axis).read()))
                        .toList();
        ArrayValue array = context.choices.whole(
                argument.memory(),
                rank == 0 ? ArrayValue.Kind.DENSE : ArrayValue.Kind.VIEW,
                shape,
                axes,
                argument.offset().read(),
                0);
        int number = declaredArrays.size();
        declaredArrays.add(argument.memory());
        boolean isNullable = context.findings.nullable().contains(number);
        if (isNullable || mayBeAbsent) {
            context.classes
                    .dependencies()
                    .supplied()
                    .add(new Supplied.Placeholder(number, argument.memory().unit(), isNullable));
        }
        if (!isNullable) {
            return array;
        }
        presences.add(new Variable(name + "_present", Type.INT, Variable.Kind.PARAMETER));
        return Value.Union.of(
                List.of(presences.getLast().read().is(Op.NOT_EQUAL, 0)), List.of(array, Value.Null.LITERAL));
    }

    /** What a static field holds in the JVM that launches the kernel. It is refused unless a launch can pass that. */
    Value hostValue(ClassRef owner, String path, TypeRef type, boolean isWatched) {
        Value value = switch (type) {
            case TypeRef.OfRecord(ClassRef name) -> hostRecord(owner, path, name, context.classes.layout(name));
            case TypeRef.OfGenericRecord(ClassRef name, List<TypeRef> components) ->
                hostRecord(owner, path, name, components);
            case TypeRef.OfArray _, TypeRef.OfFixedArray _ -> hostTable(path, type);
            default ->
                switch (context.shapes.ofElement(type)) {
                    case Shape.Plain(Primitive primitive) -> new Value.Scalar(scalar(path, primitive));
                    case Shape.Box(Primitive primitive) -> new Value.Box(primitive, scalar(path, primitive));
                    case Shape.Ordinal(TypeRef.OfEnum choice) -> ordinal(path, choice);
                    default -> throw context.refuse("a launch cannot pass " + path);
                };
        };
        if (!(value instanceof Value.Struct)) {
            context.classes.dependencies().supplied().add(new Supplied.HostValue(owner, path, isWatched));
        }
        return value;
    }

    private Value hostRecord(ClassRef owner, String path, ClassRef type, List<TypeRef> components) {
        List<String> names = context.classes.get(type).fields().stream()
                .map(ClassModel.Field::name)
                .toList();
        return new Value.Struct(
                type,
                names,
                IntStream.range(0, names.size())
                        .mapToObj(i -> hostValue(owner, path + "." + names.get(i), components.get(i), true))
                        .toList());
    }

    /** Its elements are passed as bytes, whatever they are, and the extents after them if it has rows. */
    private Value hostTable(String path, TypeRef type) {
        TypeRef element = type;
        int rank = 0;
        for (; element.erased() instanceof TypeRef.OfArray; rank++) {
            element = element instanceof TypeRef.OfFixedArray fixed
                    ? fixed.element()
                    : ((TypeRef.OfArray) element).element();
        }
        Shape shape = context.shapes.ofElement(element);
        Argument.Array argument = array(path, null, shape.bytes(), 0);
        List<Expr> extents = rank == 1
                ? List.of(argument.length().read())
                : IntStream.range(0, rank)
                        .mapToObj(axis -> scalar(path + "_extent" + axis, Primitive.LONG))
                        .toList();
        context.choices.protect(argument.memory());
        return context.choices.whole(
                argument.memory(),
                ArrayValue.Kind.JAVA,
                shape,
                ArrayValue.dense(extents),
                argument.offset().read(),
                0);
    }

    private Value ordinal(String name, TypeRef.OfEnum type) {
        return new Value.Ordinal(context.classes.use(type), scalar(name, Primitive.INT));
    }

    private Expr scalar(String name, Primitive type) {
        Variable variable =
                new Variable(name, type == Primitive.BOOLEAN ? Type.INT : Type.of(type), Variable.Kind.PARAMETER);
        arguments.add(new Argument.Scalar(name, variable));
        return type == Primitive.BOOLEAN ? variable.read().is(Op.NOT_EQUAL, 0) : variable.read();
    }

    private Argument.Array array(String name, @Nullable Primitive element, int bytes, int rank) {
        Argument.Array array = Argument.Array.of(name, element, bytes, rank);
        arguments.add(array);
        return array;
    }
}
