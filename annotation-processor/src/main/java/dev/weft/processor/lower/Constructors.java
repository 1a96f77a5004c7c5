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
        return keepsArguments(method)
                && steps(method).size() <= method.parameters().size() + 1;
    }

    /** Whether each component is the argument as it was given, whatever else the constructor does. */
    static boolean keepsArguments(ClassModel.Method method) {
        if (method.body() instanceof Term.Construct) {
            return true;
        }
        List<Step> steps = steps(method);
        List<Local> arguments = method.parameters();
        return !steps.isEmpty()
                && steps.getLast() instanceof Step.Leave end
                && end.value() instanceof Term.Construct(ClassRef _, List<Term> fields)
                && arguments.size() == fields.size()
                && arguments.stream().noneMatch(Local::reassigned)
                && IntStream.range(0, fields.size())
                        .allMatch(i -> steps.stream().anyMatch(step -> gives(step, fields.get(i), arguments.get(i))));
    }

    private static List<Step> steps(ClassModel.Method method) {
        return method.body() instanceof Term.Compute body
                ? Steps.unconditional(body.body()).toList()
                : List.of();
    }

    private static boolean gives(Step step, Term field, Local argument) {
        return step instanceof Step.Evaluate(Position _, Term.Assign assign)
                && assign.target().equals(field)
                && assign.value().equals(new Term.Use(argument));
    }
}
