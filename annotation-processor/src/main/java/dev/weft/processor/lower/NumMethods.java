package dev.weft.processor.lower;

import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What is built in of {@code Num}, {@code NumArray} and its views. A {@code Num} is a record of an element's stored bits. */
final class NumMethods {
    private final Lowering context;
    private final ArrayMethods arrayMethods;

    NumMethods(Lowering context, ArrayMethods arrayMethods) {
        this.context = context;
        this.arrayMethods = arrayMethods;
    }

    /** Empty for any other method. */
    Optional<Value> call(ArrayValue array, MethodRef method, List<Value> arguments) {
        if (!method.owner().isLibrary()) {
            return Optional.empty();
        }
        return switch (method.name()) {
            case "zero" -> Optional.of(zero(array));
            case "load" ->
                onBits(array, method, "get", arguments).map(bits -> {
                    Value.Struct zero = zero(array);
                    return new Value.Struct(zero.type(), zero.names(), List.of(bits));
                });
            case "store" -> {
                List<Value> unwrapped = new ArrayList<>(arguments);
                Value number = context.casts.cast(typeOf(array), unwrapped.removeLast());
                unwrapped.addAll(((Value.Struct) context.references.require(number)).fields());
                yield onBits(array, method, "set", unwrapped);
            }
            default -> Optional.empty();
        };
    }

    /** {@code Num.repeat}, whose own code would clear the array before it filled it. */
    Optional<Value> call(Value.Struct self, MethodRef method, List<Value> arguments) {
        if (!method.key().equals("repeat(int)")
                || ArrayClass.Content.ofNum(self.type().binaryName()).isEmpty()) {
            return Optional.empty();
        }
        Value number = context.code.stabilise(self);
        ArrayValue copies = context.allocations.privateArray(
                context.shapes.ofElement(new TypeRef.OfRecord(self.type())),
                List.of(context.scalar(arguments.getFirst())));
        context.code.repeat(copies.size(), i -> context.unset.write(copies.element(i), number));
        return Optional.of(copies);
    }

    private Value.Struct zero(ArrayValue array) {
        return (Value.Struct) Shapes.zero(context.shapes.ofElement(typeOf(array)));
    }

    private static TypeRef typeOf(ArrayValue array) {
        ArrayClass.Content content = array.type().content();
        return new TypeRef.OfRecord(content.num());
    }

    private Optional<Value> onBits(ArrayValue array, MethodRef method, String name, List<Value> arguments) {
        Shape bits = new Shape.Plain(Objects.requireNonNull(array.shape().element()));
        return arrayMethods.call(array.of(bits), new MethodRef(method.owner(), name, ""), arguments);
    }
}
