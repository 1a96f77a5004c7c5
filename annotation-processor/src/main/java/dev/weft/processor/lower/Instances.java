package dev.weft.processor.lower;

import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Objects of ordinary classes. Which object a reference means is known at compile time, so its fields are just
 * variables.
 */
final class Instances {
    private final Lowering context;

    /** The fields of one object. A final one is the value that it was given, so it may be a constant. */
    static final class Fields {
        private final Map<String, Value> values = new HashMap<>();
        private final Map<String, Slot> slots = new HashMap<>();

        Optional<Value> read(String name) {
            return Optional.ofNullable(slots.get(name)).map(Slot::read).or(() -> Optional.ofNullable(values.get(name)));
        }
    }

    Instances(Lowering context) {
        this.context = context;
    }

    Value allocate(Term.Allocate term) {
        context.at(term.position());
        if (context.constants.isEvaluating()) {
            throw context.refuse(
                    "a device has no copy of an object in a static field; create it in the kernel, or make it a record");
        }
        Fields fields = new Fields();
        for (ClassRef type : withSuperclasses(term.type())) {
            for (Lineage.InstanceField field : lineage(type).fields()) {
                if (fields.read(field.name()).isPresent()) {
                    throw context.refuse("the field " + field.name() + " of " + type.shortName()
                            + " is hidden by one of a subclass; rename one of them");
                }
                declare(fields, field);
            }
        }
        return new Value.Instance(term.type(), fields, context.loops.now());
    }

    private void declare(Fields fields, Lineage.InstanceField field) {
        Value initial = field.type() instanceof TypeRef.OfPrimitive(Primitive type)
                ? new Value.Scalar(Exprs.zero(Type.of(type)))
                : Value.Null.LITERAL;
        if (field.reassigned()) {
            Slot slot = Slot.variable(context, field.name());
            slot.assign(initial);
            fields.slots.put(field.name(), slot);
        } else {
            fields.values.put(field.name(), initial);
        }
    }

    /** Gives the field's new value. */
    Value write(Value object, String name, Value value) {
        if (!(object instanceof Value.Instance instance)
                || instance.fields().read(name).isEmpty()) {
            throw context.unusable(object);
        }
        Value named = value instanceof ArrayValue array ? context.allocations.christen(array, name) : value;
        Fields fields = instance.fields();
        Slot slot = fields.slots.get(name);
        if (slot == null) {
            fields.values.put(name, context.code.name(name, named, Variable.Kind.VALUE));
        } else {
            slot.assign(named);
        }
        return fields.read(name).orElseThrow();
    }

    /** From the class itself upwards. */
    List<ClassRef> withSuperclasses(ClassRef type) {
        List<ClassRef> classes = new ArrayList<>();
        for (ClassRef each = type; each != null; each = lineage(each).superclass()) {
            classes.add(each);
        }
        return classes;
    }

    private Lineage lineage(ClassRef type) {
        return context.classes.lineage(context.classes.get(type));
    }
}
