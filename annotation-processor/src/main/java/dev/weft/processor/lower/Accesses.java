package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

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

    Value load(ArrayValue element) {
        Memory memory = context.choices.memory(element);
        if (memory.space() == Memory.Space.CONSTANT
                && !memory.holdsRecords()
                && element.offset() instanceof Expr.Constant at
                && at.bits() >= 0
                && at.bits() < memory.fixedLength()) {
            return wrap(element.shape(), memory.contents().get((int) at.bits()));
        }
        return load(element.shape(), places(element), 0);
    }

    private Value load(Shape shape, Places places, int offset) {
        if (shape instanceof Shape.Struct struct) {
            List<Value> fields = IntStream.range(0, struct.fields().size())
                    .mapToObj(i -> load(
                            struct.fields().get(i),
                            places,
                            offset + struct.offsets().get(i)))
                    .toList();
            return new Value.Struct(struct.type(), struct.names(), fields);
        }
        return wrap(shape, new Expr.Load(places.of(shape, offset)));
    }

    private Value wrap(Shape shape, Expr stored) {
        return switch (shape) {
            case Shape.Ordinal(TypeRef.OfEnum type) -> new Value.Ordinal(type, stored);
            case Shape.Box(Primitive type) -> new Value.Box(type, stored);
            case Shape.Packed packed -> context.calls.callStatic(packed.decode(), List.of(new Value.Scalar(stored)));
            default -> new Value.Scalar(stored);
        };
    }

    void store(ArrayValue element, Value value) {
        if (element.shape() instanceof Shape.Struct) {
            // Each field's store could change what the index, or a later field, is read from.
            store(
                    element.shape(),
                    places((ArrayValue) context.code.stabilise(element)),
                    0,
                    context.code.stabilise(value));
        } else {
            store(element.shape(), places(element), 0, value);
        }
    }

    private void store(Shape shape, Places places, int offset, Value reference) {
        Value value = context.unset.require(reference);
        if (shape instanceof Shape.Struct struct) {
            if (!(value instanceof Value.Struct record) || !record.type().equals(struct.type())) {
                throw context.unusable(value);
            }
            for (int i = 0; i < struct.fields().size(); i++) {
                store(
                        struct.fields().get(i),
                        places,
                        offset + struct.offsets().get(i),
                        record.fields().get(i));
            }
            return;
        }
        Value stored = shape instanceof Shape.Packed packed
                ? context.calls.callStatic(packed.encode(), List.of(value))
                : value;
        context.code.emit(new Stmt.Store(
                context.code.origin(), places.of(shape, offset), stored.leaves().getFirst()));
    }

    /** Where the fields of one element are, given each one's shape and offset in bytes. */
    private interface Places {
        Address of(Shape field, int offset);
    }

    private Places places(ArrayValue element) {
        Memory memory = context.choices.memory(element);
        Expr exact = index(memory, element.offset());
        Expr index = memory.holdsRecords() ? context.code.shareable("index", exact) : exact;
        return (field, offset) -> {
            Expr perElement = Exprs.integer(index.type(), memory.elementBytes() / field.bytes());
            Expr first = index.times(perElement);
            return new Address(memory, Objects.requireNonNull(field.element()), first).plus(offset / field.bytes());
        };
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
