package dev.weft.processor.lower;

import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record of the fields that a {@code StructArray} holds. The JVM has only one way to do that, the canonical
 * constructor, so a device runs it too.
 */
final class StoredRecords {
    private final Lowering context;
    private @Nullable ClassRef rebuilding;

    StoredRecords(Lowering context) {
        this.context = context;
    }

    Value rebuild(Value loaded) {
        if (!(loaded instanceof Value.Struct(ClassRef type, List<String> names, List<Value> stored))) {
            return loaded;
        }
        List<Value> fields = stored.stream().map(this::rebuild).toList();
        ClassModel owner = context.classes.get(type);
        ClassModel.Method constructor = owner.method(canonical(owner).key()).orElseThrow();
        context.classes.use(owner, constructor);
        if (onlyKeepsArguments(constructor)) {
            return new Value.Struct(type, names, fields);
        }
        rebuilding = type;
        try {
            Builder.Fragment<Value> made =
                    context.code.capture(() -> context.calls.inline(owner, constructor, Value.Token.NOTHING, fields));
            context.code.append(made.statements());
            return made.value();
        } catch (Refusal refusal) {
            throw new Refusal(
                    refusal.origin(),
                    "reading a " + type.shortName()
                            + " from a StructArray runs its constructor, which cannot run on a device: "
                            + refusal.getMessage());
        } finally {
            rebuilding = null;
        }
    }

    /** A kernel cannot throw, but it need not call a constructor to meet one that does. Says whether it made a fault. */
    boolean faultsInsteadOf(Term.Refused refused) {
        if (rebuilding == null || !refused.message().equals(Term.Refused.THROW)) {
            return false;
        }
        context.code.check(
                Exprs.FALSE,
                FaultSite.Kind.ARGUMENT,
                "the constructor of " + rebuilding.shortName() + " rejects what the StructArray holds");
        return true;
    }

    private static MethodRef canonical(ClassModel record) {
        return new MethodRef(
                record.name(),
                MethodRef.CONSTRUCTOR,
                record.fields().stream().map(field -> erasedName(field.type())).collect(Collectors.joining(",")));
    }

    private static String erasedName(TypeRef type) {
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) -> primitive.keyword();
            case TypeRef.OfRecord(ClassRef name) -> name.binaryName();
            case TypeRef.OfEnum choice -> choice.name().binaryName();
            default -> throw new IllegalArgumentException("no StructArray holds " + type);
        };
    }

    /** A block that only prepares an exception and throws it need not be one that a device could run. */
    List<Step> withoutMessage(List<Step> block) {
        boolean onlyThrows = rebuilding != null
                && !block.isEmpty()
                && block.getLast() instanceof Step.Evaluate(Position _, Term.Refused last)
                && last.message().equals(Term.Refused.THROW)
                && block.stream().flatMap(StoredRecords::unconditional).allMatch(Step.Evaluate.class::isInstance);
        return onlyThrows ? List.of(block.getLast()) : block;
    }

    private static boolean onlyKeepsArguments(ClassModel.Method method) {
        List<Step> steps = method.body() instanceof Term.Compute body
                ? unconditional(body.body()).toList()
                : List.of();
        return !steps.isEmpty()
                && steps.getLast() instanceof Step.Leave end
                && end.value() instanceof Term.Construct(ClassRef _, List<Term> fields)
                && steps.size() == fields.size() + 1
                && IntStream.range(0, fields.size())
                        .allMatch(i -> steps.stream()
                                .anyMatch(step -> gives(
                                        step, fields.get(i), method.parameters().get(i))));
    }

    private static boolean gives(Step step, Term field, Local argument) {
        return step instanceof Step.Evaluate(Position _, Term.Assign assign)
                && assign.target().equals(field)
                && assign.value().equals(new Term.Use(argument));
    }

    private static Stream<Step> unconditional(Step step) {
        return switch (step) {
            case Step.Sequence(List<Step> steps) -> steps.stream().flatMap(StoredRecords::unconditional);
            case Step.Labelled(int _, Step body) -> unconditional(body);
            case Step.Declare _ -> Stream.empty();
            default -> Stream.of(step);
        };
    }
}
