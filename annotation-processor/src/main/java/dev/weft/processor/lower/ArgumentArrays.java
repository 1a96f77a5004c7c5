package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.model.ClassRef;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The Java arrays among a kernel's arguments. Each element is an argument of its own, so such an array is held as a record
 * of its length and its elements, and an index that is no constant is a branch.
 */
final class ArgumentArrays {
    static final String READ_ONLY =
            "a Java array among the arguments can only be indexed and measured; keep an element in a variable instead";

    private static final ClassRef TYPE = ClassRef.ofTopLevel("java.lang.Object[]");

    private ArgumentArrays() {}

    static Value of(Expr length, List<Value> elements) {
        return new Value.Struct(
                TYPE,
                Stream.concat(
                                Stream.of("length"),
                                IntStream.range(0, elements.size()).mapToObj(String::valueOf))
                        .toList(),
                Stream.concat(Stream.of(new Value.Scalar(length)), elements.stream())
                        .toList());
    }

    /** Whether some case of the value is one. */
    static boolean is(Value value) {
        return value.cases().stream()
                .anyMatch(each ->
                        each instanceof Value.Struct struct && struct.type().equals(TYPE));
    }

    static Value length(Lowering context, Value array) {
        return context.branches.dispatch(
                context.references.require(array), each -> fields(context, each).getFirst());
    }

    static Value element(Lowering context, Value array, Expr given) {
        Expr index = context.code.shareable("index", given);
        return context.branches.dispatch(context.references.require(array), each -> {
            List<Value> fields = fields(context, each);
            if (context.code.isChecked()) {
                context.code.checkIndex(
                        "an array of arrays",
                        index.toLong(),
                        context.scalar(fields.getFirst()).toLong());
            }
            return context.branches.choose(Value.Union.guardsOf(index, fields.size() - 1), i -> fields.get(i + 1));
        });
    }

    private static List<Value> fields(Lowering context, Value array) {
        if (!is(array)) {
            throw context.refuse(READ_ONLY);
        }
        return ((Value.Struct) array).fields();
    }
}
