package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Term;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives values to variables and to the elements of private arrays. */
final class Assignments {
    private final Lowering context;

    Assignments(Lowering context) {
        this.context = context;
    }

    void declare(Local local) {
        if (needsSlot(local)) {
            context.frame().bind(local, Slot.variable(context, local.name()));
        }
    }

    /** An initialiser has no branches left, so there a variable is just its latest value. */
    private boolean needsSlot(Local local) {
        return local.reassigned() && !context.constants.isEvaluating();
    }

    /** For a parameter, or the variable of a pattern. */
    void bind(Local local, Value value) {
        declare(local);
        if (needsSlot(local)) {
            context.frame().slot(local).assign(value);
        } else {
            context.frame().bind(local, context.code.name(local.name(), value, Variable.Kind.TEMPORARY));
        }
    }

    Value assign(Term.Assign assign) {
        if (assign.target() instanceof Term.Index index) {
            List<Value> operands = context.terms.inOrder(List.of(index.array(), index.index(), assign.value()));
            context.at(index.position());
            return store(operands.get(0), operands.get(1), operands.get(2));
        }
        if (assign.target() instanceof Term.Field field) {
            List<Value> operands = context.terms.inOrder(List.of(field.target(), assign.value()));
            context.at(field.position());
            return context.branches.dispatch(
                    context.references.require(operands.getFirst()),
                    object -> context.instances.write(object, field.name(), operands.getLast()));
        }
        Local local = local(assign.target());
        Value value = context.terms.evaluate(assign.value());
        context.at(assign.position());
        return assign(local, value);
    }

    Value update(Term.Update update) {
        if (update.target() instanceof Term.Index index) {
            List<Value> place = context.terms.inOrder(List.of(index.array(), index.index())).stream()
                    .map(operand -> context.code.name("index", operand, Variable.Kind.TEMPORARY))
                    .toList();
            context.at(index.position());
            ArrayValue element =
                    context.accesses.locate(context.array(place.get(0)), List.of(context.scalar(place.get(1))));
            return update(update, context.unset.read(element), updated -> {
                Value stored = context.code.stabilise(updated);
                context.accesses.store(element, stored);
                return stored;
            });
        }
        if (update.target() instanceof Term.Field field) {
            Value target = context.terms.evaluate(field.target());
            context.at(field.position());
            return context.branches.dispatch(
                    context.references.require(target),
                    object -> update(
                            update,
                            context.terms.field(object, field.name()),
                            updated -> context.instances.write(object, field.name(), updated)));
        }
        Local local = local(update.target());
        return update(update, context.frame().read(local), updated -> assign(local, updated));
    }

    private Value update(Term.Update update, Value current, UnaryOperator<Value> write) {
        context.at(update.position());
        Value present = context.references.require(current);
        Value old = update.yieldsOldValue() ? context.code.stabilise(present) : present;
        List<Value> operands = context.code.inOrder(List.of(() -> old, () -> context.terms.evaluate(update.operand())));
        context.at(update.position());
        Value left = new Value.Scalar(context.operators.cast(update.promoted(), operands.get(0)));
        Expr result = context.operators.apply(update.operator(), left, operands.get(1));
        Value written = write.apply(new Value.Scalar(Exprs.cast(update.type(), result)));
        return update.yieldsOldValue() ? old : written;
    }

    private Value store(Value array, Value index, Value value) {
        ArrayValue element = context.accesses.locate(context.array(array), List.of(context.scalar(index)));
        if (!element.axes().isEmpty()) {
            throw context.refuse("the rows of a private array are fixed; copy the elements in a loop");
        }
        // The assignment's own value must not be read again from memory that it has changed.
        // What the library shares has no declared type to check against.
        boolean isUsers = element.kind() == ArrayValue.Kind.JAVA;
        Value stored = context.code.stabilise(isUsers ? context.casts.toElement(element, value) : value);
        context.unset.write(element, stored);
        return stored;
    }

    private Value assign(Local local, Value value) {
        Frame frame = context.frame();
        Value named = value instanceof ArrayValue array && !frame.isLibrary() ? array.named(local.name()) : value;
        if (needsSlot(local)) {
            frame.slot(local).assign(named);
        } else if (Value.Box.unwrap(named) instanceof Value.Scalar(Expr expr)
                && !(expr instanceof Expr.Constant)
                && !frame.isLibrary()) {
            frame.bind(
                    local, named.map(local.name(), (name, _) -> context.code.define(name, expr, Variable.Kind.VALUE)));
        } else {
            Variable.Kind kind = frame.isLibrary() ? Variable.Kind.TEMPORARY : Variable.Kind.VALUE;
            frame.bind(local, context.code.name(local.name(), named, kind));
        }
        if (value instanceof ArrayValue array && !frame.isLibrary()) {
            context.allocations.christen(array, local.name());
        }
        return frame.read(local);
    }

    private Local local(Term target) {
        if (target instanceof Term.Use(Local local)) {
            return local;
        }
        // Anything else is a static field, which evaluating refuses with its reason.
        throw context.unusable(context.terms.evaluate(target));
    }
}
