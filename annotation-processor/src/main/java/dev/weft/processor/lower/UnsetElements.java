package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The nulls in private arrays of objects. Such an array has a flag for each element, unless the kernel is unchecked and
 * has nothing to do with null.
 */
final class UnsetElements {
    private final Lowering context;
    private final Map<Memory, Memory> flags = new HashMap<>();

    /** Stands for the flags of an array that lacks no element, such as a table. */
    private final Memory allSet = flagsFor(0);

    private boolean lacksFlags;

    UnsetElements(Lowering context) {
        this.context = context;
    }

    /** Gives flags to a new private array, if it needs them. */
    void track(ArrayValue array) {
        lacksFlags |= array.shape().isObject() && !context.findings.needsFlags();
        if (context.findings.needsFlags() && array.shape().isObject()) {
            Memory elements = context.choices.memory(array);
            Memory memory = flagsFor(elements.fixedLength());
            memory.declareAt(elements.declaration());
            flags.put(elements, memory);
        }
    }

    /** Whether some array of objects has none. */
    boolean lacksFlags() {
        return lacksFlags;
    }

    private static Memory flagsFor(long length) {
        return new Memory("is_set", Memory.Space.PRIVATE, Primitive.BOOLEAN, 1, Exprs.ofLong(length), List.of());
    }

    /** Reads an element of a Java array. */
    Value read(ArrayValue element) {
        if (holdsNothing(element)) {
            return new Value.Null(element.name());
        } else if (!hasFlag(element)) {
            return context.accesses.load(element);
        }
        ArrayValue stable = stable(element);
        Expr isSet = context.code.define("present", new Expr.Load(flag(stable)), Variable.Kind.TEMPORARY);
        Value object = context.accesses.load(stable);
        List<Expr> guards = object.cases().stream()
                .map(each -> Exprs.and(isSet, object.holds(each::equals)))
                .toList();
        return Value.Union.of(
                guards,
                Stream.concat(object.cases().stream(), Stream.of(new Value.Null(element.name())))
                        .toList());
    }

    /** Sets an element of a Java array to a stable value. */
    void write(ArrayValue element, Value value) {
        value.cases().forEach(this::requireWholeRecords);
        context.inferred.admit(element, value);
        if (holdsNothing(element) && value.cases().stream().allMatch(Value::isNull)) {
            return;
        } else if (!hasFlag(element)) {
            context.accesses.store(element, value);
            return;
        }
        ArrayValue stable = stable(element);
        Predicate<Value> isObject = each -> !each.isNull();
        context.accesses.store(
                stable,
                value.cases().stream().anyMatch(isObject) ? value.narrowedTo(isObject) : Shapes.zero(element.shape()));
        context.code.emit(new Stmt.Store(context.code.origin(), flag(stable), value.holds(isObject)));
    }

    /** Only the element itself has a flag. */
    private void requireWholeRecords(Value value) {
        if (value instanceof Value.Struct record) {
            for (int i = 0; i < record.fields().size(); i++) {
                List<Value> cases = record.fields().get(i).cases();
                if (cases.contains(Value.Null.LITERAL)) {
                    throw context.refuse("a record in an array cannot hold null, and "
                            + record.names().get(i) + " of this "
                            + record.type().shortName()
                            + " may be; pass it through Objects.requireNonNull, or give a sealed interface "
                            + "a case for none");
                }
                cases.forEach(this::requireWholeRecords);
            }
        }
    }

    /** Makes an element what it is in a new array. */
    void clear(ArrayValue element) {
        write(element, hasFlag(element) || holdsNothing(element) ? Value.Null.LITERAL : Shapes.zero(element.shape()));
    }

    /** Drops the flags that need not be read. Array variables must have been resolved. */
    List<Stmt> prove(List<Stmt> body) {
        return ProveFlags.apply(body, Set.copyOf(flags.values()), allSet);
    }

    /** Whether the kernel has been seen to store no object in the array. */
    private static boolean holdsNothing(ArrayValue element) {
        return element.shape().equals(Shape.Union.EMPTY);
    }

    private boolean hasFlag(ArrayValue element) {
        return context.findings.needsFlags()
                && element.kind() == ArrayValue.Kind.JAVA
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
