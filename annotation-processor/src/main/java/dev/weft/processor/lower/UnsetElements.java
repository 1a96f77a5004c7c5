package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The one null that a kernel can meet: an element of a private array of objects that has not been set. In a checked
 * kernel such an array has a flag for each element, which goes wherever the element goes, until it is used.
 */
final class UnsetElements {
    private final Lowering context;
    private final Map<Memory, Memory> flags = new HashMap<>();

    /** Stands for the flags of an array that lacks no element, such as a table. */
    private final Memory allSet = flagsFor(0);

    UnsetElements(Lowering context) {
        this.context = context;
    }

    /** Gives flags to a new private array, if it needs them. */
    void track(ArrayValue array) {
        if (context.code.isChecked() && array.shape().isObject()) {
            Memory elements = context.choices.memory(array);
            Memory memory = flagsFor(elements.fixedLength());
            memory.declareAt(elements.declaration());
            flags.put(elements, memory);
        }
    }

    private static Memory flagsFor(long length) {
        return new Memory("is_set", Memory.Space.PRIVATE, Primitive.BOOLEAN, 1, Exprs.ofLong(length), List.of());
    }

    /** Reads an element of a Java array. */
    Value read(ArrayValue element) {
        if (!hasFlag(element)) {
            return context.accesses.load(element);
        }
        ArrayValue stable = stable(element);
        Expr isSet = context.code.define("present", new Expr.Load(flag(stable)), Variable.Kind.TEMPORARY);
        return new Value.MaybeNull(element.name(), isSet, context.accesses.load(stable));
    }

    /** Sets an element of a Java array to a stable value. */
    void write(ArrayValue element, Value value) {
        if (!hasFlag(element)) {
            context.accesses.store(element, value);
            return;
        }
        ArrayValue stable = stable(element);
        context.accesses.store(stable, Value.MaybeNull.objectOf(value));
        context.code.emit(new Stmt.Store(context.code.origin(), flag(stable), Value.MaybeNull.presenceOf(value)));
    }

    /** Makes an element what it is in a new array. */
    void clear(ArrayValue element) {
        Value zero = Shapes.zero(element.shape());
        write(element, hasFlag(element) ? new Value.MaybeNull(element.name(), Exprs.FALSE, zero) : zero);
    }

    /** The object, after a fault if there is none. */
    Value require(Value value) {
        if (value instanceof Value.MaybeNull(String array, Expr isPresent, Value object)) {
            context.code.check(
                    isPresent, FaultSite.Kind.ARGUMENT, "an element of " + array + " is used, but was never set");
            return object;
        }
        return value;
    }

    /** Drops the flags that need not be read. Array variables must have been resolved. */
    List<Stmt> prove(List<Stmt> body) {
        return ProveFlags.apply(body, Set.copyOf(flags.values()), allSet);
    }

    private boolean hasFlag(ArrayValue element) {
        return context.code.isChecked()
                && element.shape().isObject()
                && (!(element.selector() instanceof Expr.Constant)
                        || flags.containsKey(context.choices.memory(element)));
    }

    private ArrayValue stable(ArrayValue element) {
        return (ArrayValue) context.code.stabilise(element);
    }

    private Address flag(ArrayValue element) {
        Memory memory = context.choices.companion(element, Primitive.BOOLEAN, real -> flags.getOrDefault(real, allSet));
        return new Address(memory, Primitive.BOOLEAN, Accesses.narrowed(element.offset()));
    }
}
