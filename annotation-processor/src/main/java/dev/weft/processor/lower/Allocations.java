package dev.weft.processor.lower;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates private arrays, local arrays and tables. */
final class Allocations {

    private static final int LARGEST_LENGTH_EXPRESSION = 400;

    private final Lowering context;

    Allocations(Lowering context) {
        this.context = context;
    }

    /** Names a memory after the first variable that holds it. */
    ArrayValue christen(ArrayValue array, String name) {
        context.choices.memory(array).nameIfUnnamed(name);
        return array.named(name);
    }

    Value newArray(Term.NewArray term) {
        List<Value> dimensions = context.terms.inOrder(term.dimensions());
        context.at(term.position());
        ArrayValue array = context.inferred.create(
                term.element(),
                shape -> privateArray(
                        shape, dimensions.stream().map(context::scalar).toList()));
        context.arrays.clear(array);
        return array;
    }

    private long extent(Expr dimension) {
        if (dimension instanceof Expr.Constant constant && constant.bits() >= 0) {
            return constant.bits();
        }
        throw context.refuse("the length of a private array must be a constant that is not negative, because kernels"
                + " have no heap; use the largest length that you need, or a local array sized at launch");
    }

    Value arrayOf(Term.ArrayOf term) {
        context.at(term.position());
        List<Long> extents = new ArrayList<>();
        List<Term> level = List.of(term);
        TypeRef element = new TypeRef.OfArray(term.element());
        while (element instanceof TypeRef.OfArray(TypeRef inner)) {
            List<List<Term>> rows = level.stream().map(this::row).toList();
            if (rows.stream().map(List::size).distinct().count() > 1) {
                throw context.refuse("the rows of an array in a kernel must be equally long; pad the short ones");
            }
            extents.add(rows.isEmpty() ? 0L : rows.getFirst().size());
            level = rows.stream().flatMap(List::stream).toList();
            element = inner;
        }
        List<Value> values = context.terms.inOrder(level);
        context.at(term.position());
        if (context.constants.isEvaluating()) {
            Shape shape = context.shapes.ofElement(element);
            return create(Memory.Space.CONSTANT, shape, extents, context.constants.contents(shape, values), 0);
        }
        ArrayValue array = context.inferred.create(
                element,
                shape -> privateArray(
                        shape, extents.stream().<Expr>map(Exprs::ofLong).toList()));
        for (int i = 0; i < values.size(); i++) {
            context.unset.write(array.part(Exprs.ofLong(i), List.of()), values.get(i));
        }
        return array;
    }

    private List<Term> row(Term row) {
        if (row instanceof Term.ArrayOf array) {
            return array.elements();
        }
        throw context.refuse("the rows of an array in a kernel are part of it; write each row's elements in braces");
    }

    /** Its elements have yet to be set. */
    ArrayValue privateArray(Shape shape, List<Expr> dimensions) {
        if (context.constants.isEvaluating()) {
            throw context.refuse(
                    "only a table that lists its elements is computed at compile time; keep this one in a static "
                            + "final field of its own");
        }
        return privateArray(shape, dimensions.stream().map(this::extent).toList(), context.loops.now());
    }

    /** Room for a private array that has to move. */
    ArrayValue spare(ArrayValue array, int born) {
        Memory memory = context.choices.memory(array);
        return christen(privateArray(array.shape(), List.of(memory.fixedLength()), born), memory.name() + "_carried");
    }

    private ArrayValue privateArray(Shape shape, List<Long> extents, int born) {
        double bytes = extents.stream().mapToDouble(Long::doubleValue).reduce(shape.bytes(), (a, b) -> a * b);
        if (bytes > Limits.PRIVATE_BYTES) {
            throw context.refuse(Limits.TOO_MUCH_PRIVATE);
        }
        ArrayValue array = create(Memory.Space.PRIVATE, shape, extents, List.of(), born);
        context.unset.track(array);
        return array;
    }

    private ArrayValue create(
            Memory.Space space, Shape shape, List<Long> extents, List<Expr.Constant> contents, int born) {
        Expr length = Exprs.ofLong(extents.stream().reduce(1L, (a, b) -> a * b));
        Primitive element = space == Memory.Space.PRIVATE ? soleField(shape).element() : shape.element();
        Memory memory = new Memory(null, space, element, Math.max(1, shape.bytes()), length, contents);
        memory.declareAt(context.code.origin());
        List<ArrayValue.Axis> axes =
                ArrayValue.dense(extents.stream().<Expr>map(Exprs::ofLong).toList());
        return context.choices.whole(memory, ArrayValue.Kind.JAVA, shape, axes, Exprs.ofLong(0), born);
    }

    /** Records that wrap one number lie as the numbers would, which suits every target better than bytes. */
    private static Shape soleField(Shape shape) {
        return shape instanceof Shape.Struct record && record.layout().parts().size() == 1
                ? soleField(record.layout().parts().getFirst())
                : shape;
    }

    /** An array that a group shares. Only the library's are named here, and only those may be created in a loop. */
    ArrayValue localArray(Memory.Space space, @Nullable String name, Shape shape, Expr length) {
        if (space == Memory.Space.LOCAL && context.loops.isInside()) {
            throw context.refuse("local memory is set aside once, at launch; move this call before the loop");
        }
        Expr atLaunch = inTermsOfLaunch(length).toLong();
        if (atLaunch instanceof Expr.Constant constant && constant.bits() < 0) {
            throw context.refuse("the length of a local array cannot be negative, and this is " + constant.bits());
        }
        Memory memory =
                new Memory(name, space, soleField(shape).element(), Math.max(1, shape.bytes()), atLaunch, List.of());
        memory.declareAt(context.code.origin());
        List<ArrayValue.Axis> axes = ArrayValue.dense(List.of(length.toLong()));
        return context.choices.whole(memory, ArrayValue.Kind.DENSE, shape, axes, Exprs.ofLong(0), 0);
    }

    private Expr inTermsOfLaunch(Expr length) {
        return length.rewrite(expr -> {
            Optional<Expr> known = switch (expr) {
                case Expr.Read(Variable variable)
                when !variable.isParameter() ->
                    context.code.definition(variable).map(value -> context.nested(() -> inTermsOfLaunch(value)));
                case Expr.Query query when !query.builtin().is(Builtin.Trait.KNOWN_AT_LAUNCH) -> Optional.empty();
                case Expr.Load _ -> Optional.empty();
                default -> Optional.of(expr);
            };
            return known.filter(value -> value.size() <= LARGEST_LENGTH_EXPRESSION)
                    .orElseThrow(
                            () -> context.refuse(
                                    "the length of a local array must be known at launch; write it"
                                            + " as a short expression of constants, scalar arguments, and group and sub-group sizes"
                                            + " and counts, in variables that are not reassigned, or compute it on the host and pass it"));
        });
    }
}
