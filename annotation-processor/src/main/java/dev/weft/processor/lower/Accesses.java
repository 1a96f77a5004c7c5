package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds, checks, loads and stores the elements of arrays. An element is an array with no axes left. */
final class Accesses {
    private final Lowering context;

    Accesses(Lowering context) {
        this.context = context;
    }

    /** {@code array[index]}, which may be a row. */
    Value element(Term.Index term) {
        List<Value> operands = context.terms.inOrder(List.of(term.array(), term.index()));
        context.at(term.position());
        if (ArgumentArrays.is(operands.get(0))) {
            return ArgumentArrays.element(context, operands.get(0), context.scalar(operands.get(1)));
        }
        ArrayValue part = locate(context.array(operands.get(0)), List.of(context.scalar(operands.get(1))));
        return part.axes().isEmpty() ? context.unset.read(part) : part;
    }

    /** Checks an index for each of the first axes, and gives what they pick. */
    ArrayValue locate(ArrayValue array, List<Expr> indices) {
        Builder code = context.code;
        boolean checked = code.isChecked() && context.choices.memory(array).space() != Memory.Space.AGREED;
        ArrayValue part = array;
        for (Expr given : indices) {
            ArrayValue.Axis axis = part.axes().getFirst();
            Expr index = Exprs.convert(Type.LONG, checked ? code.shareable("index", given) : given);
            if (checked) {
                code.checkIndex(array.name(), index, axis.extent());
            }
            part = part.part(
                    index.times(axis.stride()),
                    part.axes().subList(1, part.axes().size()));
        }
        return part;
    }

    /** Of an element that is not a record. */
    Address address(ArrayValue element) {
        Memory memory = context.choices.memory(element);
        return new Address(memory, memory.unit(), index(memory, element.offset()));
    }

    /** From a {@code StructArray}, or any other of Weft's arrays. */
    Value get(ArrayValue element) {
        return load(element.shape(), places(element), context.records::rebuild);
    }

    /** From a Java array. */
    Value load(ArrayValue element) {
        Memory memory = context.choices.memory(element);
        if (memory.space() == Memory.Space.CONSTANT
                && !memory.holdsRecords()
                && element.offset() instanceof Expr.Constant at
                && at.bits() >= 0
                && at.bits() < memory.fixedLength()) {
            return wrap(element.shape(), memory.contents().get((int) at.bits()));
        }
        return load(element.shape(), places(element), record -> record);
    }

    private Value load(Shape shape, Places at, Function<Value.Struct, Value> construct) {
        return switch (shape) {
            case Shape.Struct(ClassRef type, List<String> names, Shape.Layout layout) -> {
                List<Value> fields = IntStream.range(0, names.size())
                        .mapToObj(i -> load(
                                layout.parts().get(i), at.plus(layout.offsets().get(i)), construct))
                        .toList();
                yield construct.apply(new Value.Struct(type, names, fields));
            }
            case Shape.Union union -> {
                Expr tag = context.code.shareable("tag", new Expr.Load(at.of(Shape.Union.TAG)));
                yield context.branches.choose(
                        Value.Union.guardsOf(tag, union.cases().size()),
                        i -> load(union.cases().get(i), at.plus(union.offsetOf(i)), construct));
            }
            case Shape.FixedArray(Shape content, List<Integer> extents) -> {
                ArrayValue copy = context.allocations.privateArray(
                        content, extents.stream().<Expr>map(Exprs::ofLong).toList());
                context.code.repeat(
                        copy.size(),
                        i -> context.unset.write(
                                copy.element(i),
                                context.code.stabilise(load(content, at.plus(i, content.bytes()), construct))));
                yield copy;
            }
            default -> wrap(shape, new Expr.Load(at.of(shape)));
        };
    }

    /** What a stored number stands for. */
    Value wrap(Shape shape, Expr stored) {
        return switch (shape) {
            case Shape.Ordinal(TypeRef.OfEnum type) -> new Value.Ordinal(type, stored);
            case Shape.Box(Primitive type) -> new Value.Box(type, stored);
            case Shape.Packed packed -> context.calls.callStatic(packed.decode(), List.of(new Value.Scalar(stored)));
            default -> new Value.Scalar(stored);
        };
    }

    /** The number that is stored for a value. */
    Expr unwrap(Shape shape, Value value) {
        Value stored = shape instanceof Shape.Packed packed
                ? context.calls.callStatic(packed.encode(), List.of(value))
                : value;
        return stored.leaves().getFirst();
    }

    void store(ArrayValue element, Value value) {
        if (element.shape() instanceof Shape.Composite) {
            // Each field's store could change what the index, or a later field, is read from.
            store(element.shape(), places((ArrayValue) context.code.stabilise(element)), context.code.stabilise(value));
        } else {
            store(element.shape(), places(element), value);
        }
    }

    private void store(Shape shape, Places at, Value reference) {
        Value value = context.references.require(reference);
        value.cases().stream()
                .filter(each -> !shape.describes(each))
                .findFirst()
                .ifPresent(misfit -> {
                    throw context.refuse("there is no room here for " + Casts.className(misfit)
                            + "; an array's type, or the value that an item"
                            + " brings to a group operation, must allow every class that is stored");
                });
        switch (shape) {
            case Shape.Struct(ClassRef _, List<String> names, Shape.Layout layout) -> {
                for (int i = 0; i < names.size(); i++) {
                    store(
                            layout.parts().get(i),
                            at.plus(layout.offsets().get(i)),
                            ((Value.Struct) value).fields().get(i));
                }
            }
            case Shape.Union union -> context.branches.dispatch(value, each -> storeCase(union, at, each));
            case Shape.FixedArray fixed -> storeArray(fixed, at, (ArrayValue) value);
            default -> {
                Expr stored = unwrap(shape, value);
                context.code.emit(new Stmt.Store(context.code.origin(), at.of(shape), stored));
            }
        }
    }

    private Value storeCase(Shape.Union union, Places at, Value value) {
        List<Shape> cases = union.cases();
        int number = IntStream.range(0, cases.size())
                .filter(i -> cases.get(i).describes(value))
                .findFirst()
                .orElseThrow();
        store(Shape.Union.TAG, at, new Value.Scalar(Exprs.ofInt(number)));
        store(cases.get(number), at.plus(union.offsetOf(number)), value);
        return Value.Token.NOTHING;
    }

    private void storeArray(Shape.FixedArray shape, Places at, ArrayValue array) {
        Expr count = Exprs.ofInt(1);
        for (int axis = 0; axis < shape.extents().size(); axis++) {
            int wanted = shape.extents().get(axis);
            Expr fits = array.axes().get(axis).extent().is(Op.EQUAL, wanted);
            context.code.check(
                    fits,
                    FaultSite.Kind.ARGUMENT,
                    "an array that is stored with @Length(" + wanted + ") has another length");
            if (fits.equals(Exprs.FALSE)) {
                throw new DeadEnd();
            }
            count = count.times(wanted);
        }
        Shape content = shape.content();
        context.code.repeat(
                count,
                i -> store(
                        content,
                        at.plus(i, content.bytes()),
                        context.code.stabilise(context.unset.read(array.element(i)))));
    }

    /** A place inside an element: the sum of some indices, each times its stride, and an offset. Both count bytes. */
    private record Places(Memory memory, List<Expr> indices, List<Integer> strides, int offset) {
        Places plus(int bytes) {
            return new Places(memory, indices, strides, offset + bytes);
        }

        Places plus(Expr index, int stride) {
            return new Places(
                    memory,
                    Stream.concat(
                                    indices.stream(),
                                    Stream.of(Exprs.convert(indices.getFirst().type(), index)))
                            .toList(),
                    Stream.concat(strides.stream(), Stream.of(stride)).toList(),
                    offset);
        }

        Address of(Shape field) {
            Expr first = IntStream.range(0, indices.size())
                    .mapToObj(i -> indices.get(i).times(strides.get(i) / field.bytes()))
                    .reduce(Expr::plus)
                    .orElseThrow();
            return new Address(memory, Objects.requireNonNull(field.element()), first).plus(offset / field.bytes());
        }
    }

    private Places places(ArrayValue element) {
        Memory memory = context.choices.memory(element);
        Expr exact = index(memory, element.offset());
        Expr index = memory.holdsRecords() ? context.code.shareable("index", exact) : exact;
        return new Places(memory, List.of(index), List.of(memory.elementBytes()), 0);
    }

    /** Only global memory is large enough to need 64-bit arithmetic, which costs GPUs double. */
    private static Expr index(Memory memory, Expr offset) {
        return memory.isGlobal() ? offset : narrowed(offset);
    }

    static Expr narrowed(Expr index) {
        return index instanceof Expr.Apply apply && (apply.op() == Op.ADD_EXACT || apply.op() == Op.MULTIPLY_EXACT)
                ? Exprs.binary(apply.op(), narrowed(apply.first()), narrowed(apply.second()))
                : index.toInt();
    }
}
