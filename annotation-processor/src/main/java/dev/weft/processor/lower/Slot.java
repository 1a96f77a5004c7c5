package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place for a value that depends on the run. It has mutable variables for each class of value that it has been given,
 * and a tag that says which it holds. It starts as narrow as its first value, and is widened by those that do not fit.
 */
final class Slot {
    static final String GROWS = "this builds a structure that grows at each iteration, and kernels have no heap;"
            + " keep its parts in a private array, and link them by index";

    /** A structure that a loop makes deeper than this is taken to grow at every iteration. */
    private static final int DEEPEST_GROWTH = 8;

    private final Lowering context;
    private final boolean isVariable;
    private final Builder.Place place;
    private final int born;
    private final Part root;
    private int lastUsed = -1;

    private Slot(Lowering context, String name, boolean isVariable) {
        this.context = context;
        this.isVariable = isVariable;
        place = context.code.here();
        born = context.loops.now();
        root = new Part(name, 0);
    }

    static Slot variable(Lowering context, String name) {
        return new Slot(context, name, true);
    }

    /** One that a run assigns once, on its way out of the code that computes it. */
    static Slot result(Lowering context, String name) {
        return new Slot(context, name, false);
    }

    Value read() {
        lastUsed = context.loops.now();
        return root.read();
    }

    void assign(Value value) {
        // The new leaves may read the old ones, as in p = new Point(p.y(), p.x()).
        root.assign(value.leaves().size() > 1 ? context.code.stabilise(value) : value);
        lastUsed = context.loops.now();
    }

    /** Code so far has not set a variable that is added later, so it gets a value where the slot was declared. */
    private Variable newVariable(String name, Expr soFar) {
        Variable variable = Variable.mutable(name, soFar.type());
        if (lastUsed >= 0) {
            context.code.initialise(place, variable, soFar);
        }
        return variable;
    }

    private boolean widen() {
        return isVariable && context.loops.widened(born, lastUsed);
    }

    private void set(Variable variable, Expr value) {
        context.code.emit(new Stmt.Assign(context.code.origin(), variable, value));
    }

    /** The slot itself, or a field of a record in it. */
    private final class Part {
        private final String name;
        private final int depth;
        private final List<Variant> variants = new ArrayList<>();
        private final Cell tag;

        Part(String name, int depth) {
            this.name = name;
            this.depth = depth;
            tag = new Cell(name + "_tag");
        }

        Value read() {
            if (variants.size() <= 1) {
                return variants.isEmpty()
                        ? Value.Token.NOTHING
                        : variants.getFirst().read();
            }
            return Value.Union.tagged(
                            tag.read(), variants.stream().map(Variant::read).toList())
                    .narrowedTo(each ->
                            !(each instanceof Value.Resident object && context.loops.isDiscarded(object.born())));
        }

        void assign(Value value) {
            value.cases().forEach(each -> variants.get(numberOf(each)).assign(each));
            tag.assign(Value.Union.tagOf(value, this::numberOf));
        }

        private int numberOf(Value value) {
            for (int i = 0; i < variants.size(); i++) {
                if (variants.get(i).fits(value)) {
                    return i;
                }
            }
            if (widen() && depth > DEEPEST_GROWTH) {
                throw context.refuse(GROWS);
            }
            variants.add(
                    switch (value) {
                        case Value.Struct record -> new RecordVariant(record, this);
                        case ArrayValue array -> new ArrayVariant(array, name);
                        case Value.Static fixed -> new StaticVariant(fixed);
                        default -> new ScalarVariant(value, name);
                    });
            return variants.size() - 1;
        }
    }

    /** A leaf that stays a constant for as long as it is given no other value. */
    private final class Cell {
        private final String name;
        private @Nullable Expr held;

        Cell(String name) {
            this.name = name;
        }

        Expr read() {
            return Objects.requireNonNull(held);
        }

        void assign(Expr value) {
            if (held == null) {
                held = value instanceof Expr.Constant
                        ? value
                        : newVariable(name, Exprs.zero(value.type())).read();
            } else if (held instanceof Expr.Constant && !held.equals(value)) {
                held = newVariable(name, held).read();
                widen();
            }
            if (held instanceof Expr.Read(Variable variable)) {
                set(variable, value);
            }
        }
    }

    /** Where the values of one class go. */
    private interface Variant {
        boolean fits(Value value);

        Value read();

        void assign(Value value);
    }

    private final class ScalarVariant implements Variant {
        private final Variable variable;
        private final Value held;

        ScalarVariant(Value first, String name) {
            variable = newVariable(name, Exprs.zero(first.leaves().getFirst().type()));
            held = first.map(name, (_, _) -> variable.read());
        }

        @Override
        public boolean fits(Value value) {
            return switch (value) {
                case Value.Ordinal from ->
                    held instanceof Value.Ordinal to && to.type().equals(from.type());
                case Value.Box from when held instanceof Value.Box to -> to.type() == from.type();
                default ->
                    !(held instanceof Value.Ordinal)
                            && Value.Box.unwrap(value) instanceof Value.Scalar(Expr from)
                            && from.type().equals(variable.type());
            };
        }

        @Override
        public Value read() {
            return held;
        }

        @Override
        public void assign(Value value) {
            set(variable, value.leaves().getFirst());
        }
    }

    private final class RecordVariant implements Variant {
        private final Value.Struct first;
        private final List<Part> fields;

        RecordVariant(Value.Struct first, Part owner) {
            this.first = first;
            fields = first.names().stream()
                    .map(field -> new Part(owner.name + "_" + field, owner.depth + 1))
                    .toList();
        }

        @Override
        public boolean fits(Value value) {
            return value instanceof Value.Struct record && record.type().equals(first.type());
        }

        @Override
        public Value read() {
            return new Value.Struct(
                    first.type(), first.names(), fields.stream().map(Part::read).toList());
        }

        @Override
        public void assign(Value value) {
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).assign(((Value.Struct) value).fields().get(i));
            }
        }
    }

    private final class ArrayVariant implements Variant {
        private final ArrayValue first;
        private final CarriedArrays.Holder holder;
        /** The leaves after the selector. An extent that stays a constant can size another array. */
        private final List<Cell> cells = new ArrayList<>();

        ArrayVariant(ArrayValue first, String name) {
            holder = new CarriedArrays.Holder(newVariable(name + "_which", Exprs.ofInt(0)), new Choices.Candidates());
            if (lastUsed < 0
                    && isVariable
                    && context.loops.since(born).findAny().isPresent()) {
                // The loop's first iteration asks what it holds.
                context.code.initialise(place, holder.selector(), Exprs.ofInt(-1));
            }
            this.first = first.among(holder.candidates());
            first.map(name, (leafName, leaf) -> {
                cells.add(new Cell(leafName));
                return leaf;
            });
            cells.removeFirst();
        }

        @Override
        public boolean fits(Value value) {
            if (!(value instanceof ArrayValue array)
                    || array.kind() != first.kind()
                    || array.axes().size() != first.axes().size()) {
                return false;
            }
            context.inferred.unify(first, array);
            return array.shape().equals(first.shape());
        }

        @Override
        public Value read() {
            Iterator<Expr> leaves = Stream.concat(
                            Stream.of(holder.selector().read()), cells.stream().map(Cell::read))
                    .iterator();
            return first.map("", (_, _) -> leaves.next());
        }

        @Override
        public void assign(Value value) {
            context.choices.flow(((ArrayValue) value).candidates(), holder.candidates());
            if (isVariable) {
                context.loops.since(born).forEach(loop -> loop.holders.add(holder));
            }
            List<Expr> leaves = value.leaves();
            set(holder.selector(), leaves.getFirst());
            for (int i = 0; i < cells.size(); i++) {
                cells.get(i).assign(leaves.get(i + 1));
            }
        }
    }

    private final class StaticVariant implements Variant {
        private final Value held;

        StaticVariant(Value held) {
            this.held = held;
        }

        @Override
        public boolean fits(Value value) {
            return held.equals(value);
        }

        @Override
        public Value read() {
            return held;
        }

        @Override
        public void assign(Value value) {
            if (isVariable
                    && value instanceof Value.Resident object
                    && context.loops.since(born).anyMatch(loop -> loop.start <= object.born())) {
                throw context.refuse(
                        object instanceof Value.Instance instance
                                ? "a " + instance.type().shortName()
                                        + " that is created in a loop cannot outlive its iteration, because kernels"
                                        + " have no heap; create it before the loop and change its fields, or make "
                                        + "it a record"
                                : "a lambda that is created in a loop cannot outlive its iteration, because kernels"
                                        + " have no heap;" + " create it before the loop, or call it inside the loop");
            }
        }
    }
}
