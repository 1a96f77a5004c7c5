package dev.weft.processor.store;

import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ModelWriter} writes, or wrote in an earlier format. */
final class ModelReader {
    private final int format;
    private final Deque<String> words;

    private ModelReader(int format, String text) {
        this.format = format;
        words = new ArrayDeque<>(List.of(text.strip().split(" ")));
    }

    /** Throws {@link IllegalArgumentException} if the text is not one whole class. */
    static ClassModel read(int format, String text) {
        ModelReader reader = new ModelReader(format, text);
        ClassModel model = reader.classModel();
        if (!reader.words.isEmpty()) {
            throw unexpected(reader.word());
        }
        return model;
    }

    private ClassModel classModel() {
        return new ClassModel(
                classRef(),
                text(),
                flag(),
                flag(),
                list(() -> new ClassModel.Field(text(), type())),
                list(this::classRef),
                list(this::constant),
                list(this::method),
                format >= 3 ? lineage() : null);
    }

    private Lineage lineage() {
        return new Lineage(
                oneOf(List.of(Lineage.Kind.values()), Words::of),
                list(this::classRef),
                optional(this::classRef),
                list(() -> new Lineage.InstanceField(text(), type(), flag())),
                list(() -> new Lineage.Body(text(), classRef())),
                text());
    }

    private ClassModel.Constant constant() {
        return new ClassModel.Constant(
                text(),
                term(),
                format >= 2 && flag(),
                listSince(2, this::assumption),
                format >= 3 ? optional(this::type) : null);
    }

    private ClassModel.Method method() {
        return new ClassModel.Method(
                position(),
                methodRef(),
                flag(),
                list(this::text),
                list(this::local),
                optional(() -> list(this::primitive)),
                term(),
                listSince(2, this::assumption));
    }

    private Assumption assumption() {
        String kind = word();
        return switch (kind) {
            case "ConstantValue" -> new Assumption.ConstantValue(classRef(), text(), text());
            case "Inherits" -> new Assumption.Inherits(classRef(), text(), classRef());
            default -> throw unexpected(kind);
        };
    }

    private Term term() {
        String kind = word();
        return switch (kind) {
            case "Literal" -> new Term.Literal(primitive(), Long.parseLong(word()));
            case "Text" -> new Term.Text(text());
            case "ClassLiteral" -> new Term.ClassLiteral(type());
            case "EnumConstant" -> new Term.EnumConstant(enumType(), number());
            case "Null" -> new Term.Null();
            case "Use" -> new Term.Use(local());
            case "This" -> new Term.This();
            case "StaticField" -> new Term.StaticField(position(), classRef(), text());
            case "Field" -> new Term.Field(position(), term(), text());
            case "Index" -> new Term.Index(position(), term(), term());
            case "Length" -> new Term.Length(term());
            case "Negate" -> new Term.Negate(term());
            case "Not" -> new Term.Not(term());
            case "Binary" -> new Term.Binary(position(), operator(), term(), term());
            case "Convert" -> new Term.Convert(primitive(), term());
            case "Direct" -> new Term.Direct(primitive(), optional(this::primitive), term());
            case "Box" -> new Term.Box(primitive(), term());
            case "Cast" -> new Term.Cast(type(), term());
            case "CastToBox" -> new Term.CastToBox(primitive(), term());
            case "Same" -> new Term.Same(position(), term(), term());
            case "Match" -> new Term.Match(position(), term(), optional(this::type), local());
            case "NonNull" -> new Term.NonNull(term());
            case "Conditional" -> new Term.Conditional(position(), term(), term(), term());
            case "Assign" -> new Term.Assign(position(), term(), term());
            case "Update" -> new Term.Update(position(), term(), primitive(), operator(), primitive(), term(), flag());
            case "Call" -> new Term.Call(position(), methodRef(), flag(), optional(this::term), terms());
            case "Construct" -> new Term.Construct(classRef(), terms());
            case "Allocate" -> new Term.Allocate(position(), classRef());
            case "NewArray" -> new Term.NewArray(position(), type(), terms());
            case "ArrayOf" -> new Term.ArrayOf(position(), type(), terms());
            case "Lambda" ->
                new Term.Lambda(
                        position(),
                        list(this::text),
                        list(this::classRef),
                        list(this::local),
                        term(),
                        listSince(2, this::classRef));
            case "Compute" -> new Term.Compute(number(), step());
            case "Print" -> new Term.Print(position(), term(), text(), list(this::primitive), terms());
            case "Throw" -> new Term.Throw(position(), text(), terms());
            case "Refused" -> refused(position(), text());
            default -> throw unexpected(kind);
        };
    }

    private static Term refused(Position position, String message) {
        return message.equals(Words.THROW)
                ? new Term.Throw(position, "an exception", List.of())
                : new Term.Refused(position, message);
    }

    private List<Term> terms() {
        return list(this::term);
    }

    private Step step() {
        String kind = word();
        return switch (kind) {
            case "Sequence" -> new Step.Sequence(list(this::step));
            case "Declare" -> new Step.Declare(local());
            case "Evaluate" -> new Step.Evaluate(position(), term());
            case "If" -> new Step.If(position(), term(), step(), step());
            case "Loop" -> new Step.Loop(position(), number(), term(), step(), flag());
            case "Labelled" -> new Step.Labelled(number(), step());
            case "Leave" -> new Step.Leave(position(), number(), optional(this::term));
            case "Assert" -> new Step.Assert(position(), term(), text());
            default -> throw unexpected(kind);
        };
    }

    private TypeRef type() {
        String kind = word();
        return switch (kind) {
            case "OfPrimitive" -> new TypeRef.OfPrimitive(primitive());
            case "OfRecord" -> new TypeRef.OfRecord(classRef());
            case "OfEnum" -> new TypeRef.OfEnum(classRef(), list(this::text));
            case "OfArray" -> new TypeRef.OfArray(type());
            case "OfGenericRecord" -> new TypeRef.OfGenericRecord(classRef(), list(this::type));
            case "OfSealed" -> new TypeRef.OfSealed(classRef(), new TypeRef.Other(text()), list(this::type));
            case "OfFixedArray" -> new TypeRef.OfFixedArray(type(), number());
            case "Other" -> new TypeRef.Other(text());
            default -> throw unexpected(kind);
        };
    }

    private TypeRef.OfEnum enumType() {
        TypeRef type = type();
        if (type instanceof TypeRef.OfEnum enumeration) {
            return enumeration;
        }
        throw unexpected(type.toString());
    }

    private Position position() {
        return new Position(text(), number(), text());
    }

    private Local local() {
        return new Local(number(), text(), flag());
    }

    private MethodRef methodRef() {
        return new MethodRef(classRef(), text(), text());
    }

    private ClassRef classRef() {
        return new ClassRef(text(), text());
    }

    private Primitive primitive() {
        return oneOf(List.of(Primitive.values()), Words::of);
    }

    private Operator operator() {
        return oneOf(List.of(Operator.values()), Words::of);
    }

    private boolean flag() {
        return oneOf(List.of(false, true), String::valueOf);
    }

    private <T> T oneOf(List<T> candidates, Function<T, String> spelling) {
        String word = word();
        for (T candidate : candidates) {
            if (spelling.apply(candidate).equals(word)) {
                return candidate;
            }
        }
        throw unexpected(word);
    }

    /** Empty in a format that is too old to have it. */
    private <T> List<T> listSince(int firstFormat, Supplier<T> reader) {
        return format >= firstFormat ? list(reader) : List.of();
    }

    private <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = number(); left > 0; left--) {
            items.add(reader.get());
        }
        return List.copyOf(items);
    }

    private <T> @Nullable T optional(Supplier<T> reader) {
        if (Words.NULL.equals(words.peekFirst())) {
            words.removeFirst();
            return null;
        }
        return reader.get();
    }

    private String text() {
        String word = word();
        if (!word.startsWith(Words.QUOTE)) {
            throw unexpected(word);
        }
        return URLDecoder.decode(word.substring(1), StandardCharsets.UTF_8);
    }

    private int number() {
        return Integer.parseInt(word());
    }

    private String word() {
        if (words.isEmpty()) {
            throw unexpected("end");
        }
        return words.removeFirst();
    }

    private static IllegalArgumentException unexpected(String word) {
        return new IllegalArgumentException("unexpected " + word);
    }
}
