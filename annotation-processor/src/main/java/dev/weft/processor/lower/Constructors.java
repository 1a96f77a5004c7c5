package dev.weft.processor.lower;

import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the model shows of a record's constructors. */
final class Constructors {
    private Constructors() {}

    static ClassModel.Method canonical(ClassModel record) {
        Lineage lineage = record.lineage();
        String parameters = lineage != null
                ? lineage.canonical()
                : record.fields().stream()
                        .map(field -> erasedName(field.type()))
                        .collect(Collectors.joining(","));
        return record.method(new MethodRef(record.name(), MethodRef.CONSTRUCTOR, parameters).key())
                .orElseThrow();
    }

    /** Before format 3, a {@code StructArray} held only these. */
    private static String erasedName(TypeRef type) {
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) -> primitive.keyword();
            case TypeRef.OfRecord(ClassRef name) -> name.binaryName();
            case TypeRef.OfEnum choice -> choice.name().binaryName();
            default -> throw new IllegalArgumentException("no StructArray holds " + type);
        };
    }

    static boolean onlyKeepsArguments(ClassModel.Method method) {
        if (method.body() instanceof Term.Construct) {
            return true;
        }
        List<Step> steps = method.body() instanceof Term.Compute body
                ? Steps.unconditional(body.body()).toList()
                : List.of();
        return !steps.isEmpty()
                && steps.getLast() instanceof Step.Leave end
                && end.value() instanceof Term.Construct(ClassRef _, List<Term> fields)
                && steps.size() == fields.size() + 1
                && method.parameters().size() == fields.size()
                && IntStream.range(0, fields.size())
                        .allMatch(i -> gives(
                                steps.get(i), fields.get(i), method.parameters().get(i)));
    }

    private static boolean gives(Step step, Term field, Local argument) {
        return step instanceof Step.Evaluate(Position _, Term.Assign assign)
                && assign.target().equals(field)
                && assign.value().equals(new Term.Use(argument));
    }
}
