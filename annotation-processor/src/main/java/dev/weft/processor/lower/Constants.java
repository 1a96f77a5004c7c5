package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Term;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Evaluates static final fields, and the fields of enum constants, at compile time. Arrays become tables. A field that
 * only the JVM can compute becomes an argument.
 */
final class Constants {
    private final Lowering context;
    private final Map<String, Field> fields = new HashMap<>();
    private final Deque<Field> initialising = new ArrayDeque<>();
    private long tableBytes;

    /** A static field, and what its initialiser has met so far. */
    private static final class Field {
        final ClassRef owner;
        final int place;
        Value value = Value.Token.NOTHING;
        boolean mayChange;
        boolean isApproximate;
        boolean isPassed;

        Field(ClassRef owner, int place) {
            this.owner = owner;
            this.place = place;
        }
    }

    Constants(Lowering context) {
        this.context = context;
    }

    /** Whether an initialiser is being evaluated, where even transcendental functions are computed now. */
    boolean isEvaluating() {
        return !initialising.isEmpty();
    }

    /** Says that a function was called which the JVM may round differently. */
    void approximate() {
        initialising.forEach(field -> field.isApproximate = true);
    }

    Value get(ClassRef owner, String name) {
        ClassModel model = context.classes.get(owner);
        int place = model.constants().stream()
                .map(ClassModel.Constant::name)
                .toList()
                .indexOf(name);
        if (initialising.stream().anyMatch(other -> other.owner.equals(owner) && other.place <= place)) {
            throw context.refuse(
                    "in Java, " + name + " has no value yet when this runs; declare it before the field that uses it");
        }
        String key = owner.binaryName() + "." + name;
        Field field = fields.get(key);
        if (field == null) {
            field = evaluate(model, name, new Field(owner, place));
            fields.put(key, field);
        }
        if (field.isPassed && isEvaluating()) {
            throw context.refuse(
                    name + " gets its value only when the program runs, so a constant lambda or enum cannot hold it;"
                            + " name it inside the lambda or the method that uses it");
        }
        for (Field user : initialising) {
            user.mayChange |= field.mayChange;
            user.isApproximate |= field.isApproximate;
        }
        return field.value;
    }

    private Field evaluate(ClassModel model, String name, Field field) {
        String title = model.name().shortName() + "." + name;
        ClassModel.Constant constant = context.classes.constant(model, name).orElseThrow(() -> notConstant(title));
        int size = context.size();
        try {
            return compute(model, constant, title, field);
        } catch (Refusal reason) {
            context.grow(size - context.size());
            field.value = fromHost(field.owner, constant).orElseThrow(() -> reason);
            field.isPassed = true;
            return field;
        }
    }

    /** Empty if a launch cannot pass it. */
    private Optional<Value> fromHost(ClassRef owner, ClassModel.Constant constant) {
        try {
            return Optional.ofNullable(constant.hostType())
                    .filter(_ -> owner.isUsers())
                    .map(type -> context.parameters.hostValue(owner, constant.name(), type, !constant.isReadOnly()));
        } catch (Refusal _) {
            return Optional.empty();
        }
    }

    private Field compute(ClassModel model, ClassModel.Constant constant, String title, Field field) {
        if (constant.value() instanceof Term.Refused refused) {
            // The fault is in using the field, not in declaring it.
            throw context.refuse(refused.message());
        }
        Origin use = context.code.origin();
        Frame frame = Frame.of(null, model, null, Value.Token.NOTHING);
        initialising.push(field);
        try {
            Builder.Fragment<Value> result = context.code.branch(() -> context.within(
                    frame,
                    "the initialiser of " + title,
                    use.position(),
                    () -> context.terms.evaluate(constant.value())));
            if (!result.statements().isEmpty()
                    || !result.completes()
                    || !result.value().isConstant()) {
                throw notConstant(title);
            }
            field.value = result.value();
        } finally {
            initialising.pop();
        }
        if (field.value instanceof ArrayValue table) {
            field.value = context.allocations.christen(table, constant.name());
        }
        if (field.owner.isUsers()) {
            watch(field, constant);
        }
        return field;
    }

    /** Has launches compare with the real field whatever Java code could change, and whatever was computed from that. */
    private void watch(Field field, ClassModel.Constant constant) {
        boolean isDerived = field.mayChange;
        for (ConstantParts.Part part : ConstantParts.of(constant.name(), field.value, context.choices)) {
            if (isDerived || (part.isArray() && !constant.isReadOnly())) {
                field.mayChange = true;
                context.classes
                        .dependencies()
                        .tables()
                        .add(new Dependencies.Table(field.owner, part.path(), field.isApproximate, part.numbers()));
            }
        }
    }

    /** A field of whichever constant this is. */
    Value field(Value.Ordinal constant, String name) {
        Expr ordinal = context.code.shareable("ordinal", constant.ordinal());
        List<String> names = constant.type().constants();
        IntFunction<Value> fieldOf =
                number -> ((Value.Struct) get(constant.type().name(), names.get(number)))
                        .field(name)
                        .orElseThrow(() -> context.unusable(constant));

        if (ordinal instanceof Expr.Constant number) {
            return fieldOf.apply((int) number.bits());
        }
        Slot result = Slot.result(context, name);
        for (int i = 0; i < names.size(); i++) {
            Value field = fieldOf.apply(i);
            Expr matches = i == 0 ? Exprs.TRUE : ordinal.is(Op.EQUAL, i);
            List<Stmt> assign = context.code.capture(() -> result.assign(field)).statements();
            context.code.append(List.of(new Stmt.If(context.code.origin(), matches, assign, List.of())));
        }
        return result.read();
    }

    /** The contents of a table's memory. */
    List<Expr.Constant> contents(Shape shape, List<Value> elements) {
        long total = tableBytes + (long) shape.bytes() * elements.size();
        int count = elements.size() * (shape.element() == null ? shape.bytes() : 1);
        if (count > Limits.TABLE_ELEMENTS || total > Limits.TABLE_BYTES) {
            throw context.refuse("a table may have " + Limits.TABLE_ELEMENTS + " elements (bytes, for records), and a"
                    + " kernel " + Limits.TABLE_BYTES
                    + " bytes of tables compiled into it; keep a larger one in a static final field of its own");
        }
        if (!elements.stream().allMatch(element -> isPlain(shape, element))) {
            throw notConstant("this table");
        }
        tableBytes = total;
        if (shape.element() != null) {
            return elements.stream()
                    .map(element -> (Expr.Constant) element.leaves().getFirst())
                    .toList();
        }
        Expr.Constant[] bytes = new Expr.Constant[count];
        Arrays.fill(bytes, Exprs.ofInt(0));
        for (int i = 0; i < elements.size(); i++) {
            pack(shape, elements.get(i), bytes, i * shape.bytes());
        }
        return List.of(bytes);
    }

    private static void pack(Shape shape, Value value, Expr.Constant[] bytes, int offset) {
        if (shape instanceof Shape.Struct(ClassRef _, List<String> _, Shape.Layout layout)
                && value instanceof Value.Struct struct) {
            for (int i = 0; i < layout.parts().size(); i++) {
                pack(
                        layout.parts().get(i),
                        struct.fields().get(i),
                        bytes,
                        offset + layout.offsets().get(i));
            }
            return;
        }
        long bits = ((Expr.Constant) value.leaves().getFirst()).bits();
        for (int i = 0; i < shape.bytes(); i++) {
            bytes[offset + i] = Exprs.ofInt((byte) (bits >> (Byte.SIZE * i)));
        }
    }

    /** Whether it is just constant numbers, which a launch can compare with the real table's. */
    private static boolean isPlain(Shape shape, Value value) {
        if (shape instanceof Shape.Union || !shape.describes(value)) {
            return false;
        }
        return shape instanceof Shape.Struct struct
                ? struct.bytes() > 0
                        && IntStream.range(0, struct.names().size())
                                .allMatch(i -> isPlain(
                                        struct.layout().parts().get(i),
                                        ((Value.Struct) value).fields().get(i)))
                : value.isConstant();
    }

    private Refusal notConstant(String what) {
        return context.refuse("the value of " + what + " is not known at compile time; give it an initialiser made of"
                + " literals, or keep its numbers and arrays in static final fields of their own");
    }
}
