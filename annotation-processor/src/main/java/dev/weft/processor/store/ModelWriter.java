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
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the model as words, for {@link ModelReader}. A term, step or type starts with a word for its kind, a list with
 * its length, and a string with a quote.
 */
final class ModelWriter {
    /** What is written. */
    enum Form {
        /** Everything. */
        WHOLE,
        /** What the code does: no positions, names of variables or messages. */
        MEANING,
        /** What format 1 took the fingerprint of: all that it had but positions. */
        FORMAT_1
    }

    private final Form form;
    private final StringJoiner words = new StringJoiner(" ");

    ModelWriter(Form form) {
        this.form = form;
    }

    @Override
    public String toString() {
        return words.toString();
    }

    ModelWriter classModel(ClassModel model) {
        return classRef(model.name())
                .text(model.file())
                .word(model.shared())
                .layout(model)
                .list(model.constants(), ModelWriter::constant)
                .list(model.methods(), ModelWriter::method)
                .lineage(Objects.requireNonNull(model.lineage()));
    }

    /** What came with format 3 has a fingerprint of its own, so that the outline's is as it was. */
    ModelWriter lineageAndLayouts(ClassModel model, Lineage lineage) {
        return lineage(lineage).list(model.fields(), (out, field) -> out.type(field.type()));
    }

    private ModelWriter lineage(Lineage lineage) {
        return word(Words.of(lineage.kind()))
                .list(lineage.supertypes(), ModelWriter::classRef)
                .optional(lineage.superclass(), ModelWriter::classRef)
                .list(
                        lineage.fields(),
                        (out, field) ->
                                out.text(field.name()).type(field.type()).word(field.reassigned()))
                .list(lineage.bodies(), (out, body) -> out.text(body.constant()).classRef(body.type()))
                .text(lineage.canonical());
    }

    /** What calls and layouts depend on, beyond the members that they name. */
    ModelWriter outline(ClassModel model) {
        List<String> instanceMethods = model.methods().stream()
                .filter(method -> !method.isStatic() && !model.is(Lineage.Kind.CLASS))
                .map(method -> method.name().key())
                .sorted()
                .toList();
        return layout(model).list(instanceMethods, ModelWriter::text);
    }

    private ModelWriter layout(ClassModel model) {
        return word(model.hasConstantBodies())
                .list(model.fields(), (out, field) -> out.text(field.name()).type(field.type()))
                .list(model.defaults(), ModelWriter::classRef);
    }

    ModelWriter constant(ClassModel.Constant constant) {
        text(constant.name()).term(constant.value());
        if (form != Form.FORMAT_1) {
            word(constant.isReadOnly()).assumptions(constant.assumptions());
        }
        // A value that the host passes has no term to show a change of type.
        boolean isTyped = form == Form.WHOLE || constant.value() instanceof Term.Refused;
        return isTyped ? optional(constant.hostType(), ModelWriter::type) : this;
    }

    ModelWriter method(ClassModel.Method method) {
        return position(method.position())
                .methodRef(method.name())
                .word(method.isStatic())
                .list(method.overrides(), ModelWriter::text)
                .list(method.parameters(), ModelWriter::local)
                .optional(method.primitives(), (out, types) -> out.list(types, ModelWriter::primitive))
                .term(method.body())
                .assumptions(method.assumptions());
    }

    private ModelWriter assumptions(List<Assumption> assumptions) {
        return form == Form.WHOLE ? list(assumptions, ModelWriter::assumption) : this;
    }

    private ModelWriter assumption(Assumption assumption) {
        return switch (assumption) {
            case Assumption.ConstantValue(var owner, var name, var value) ->
                word("ConstantValue").classRef(owner).text(name).text(value);
            case Assumption.Inherits(var type, var member, var from) ->
                word("Inherits").classRef(type).text(member).classRef(from);
            case Assumption.Permits _, Assumption.PlainRecord _ ->
                throw new IllegalArgumentException("only a kernel assumes " + assumption);
        };
    }

    private ModelWriter term(Term term) {
        return switch (term) {
            case Term.Literal(var type, var bits) ->
                word("Literal").primitive(type).word(bits);
            case Term.Text(var text) -> word("Text").text(text);
            case Term.ClassLiteral(var type) -> word("ClassLiteral").type(type);
            case Term.EnumConstant(var type, var ordinal) ->
                word("EnumConstant").type(type).word(ordinal);
            case Term.Null() -> word("Null");
            case Term.Use(var local) -> word("Use").local(local);
            case Term.This() -> word("This");
            case Term.StaticField(var at, var owner, var name) ->
                node("StaticField", at).classRef(owner).text(name);
            case Term.Field(var at, var target, var name) ->
                node("Field", at).term(target).text(name);
            case Term.Index(var at, var array, var index) ->
                node("Index", at).term(array).term(index);
            case Term.Length(var array) -> word("Length").term(array);
            case Term.Negate(var operand) -> word("Negate").term(operand);
            case Term.Not(var operand) -> word("Not").term(operand);
            case Term.Binary(var at, var operator, var left, var right) ->
                node("Binary", at).operator(operator).term(left).term(right);
            case Term.Convert(var type, var operand) ->
                word("Convert").primitive(type).term(operand);
            case Term.Direct(var _, var bypassed, var operand)
            when form == Form.FORMAT_1 -> term(bypassed == null ? operand : new Term.Convert(bypassed, operand));
            case Term.Direct(var type, var bypassed, var operand) ->
                word("Direct")
                        .primitive(type)
                        .optional(bypassed, ModelWriter::primitive)
                        .term(operand);
            case Term.Box(var type, var operand) ->
                (form == Form.FORMAT_1 ? this : word("Box").primitive(type)).term(operand);
            case Term.Cast(var type, var operand) ->
                (form == Form.FORMAT_1 ? this : word("Cast").type(type)).term(operand);
            case Term.CastToBox(var type, var operand)
            when form != Form.WHOLE ->
                term(new Term.Box(type, new Term.Convert(type, new Term.Cast(new TypeRef.OfPrimitive(type), operand))));
            case Term.CastToBox(var type, var operand) ->
                word("CastToBox").primitive(type).term(operand);
            case Term.Same(var at, var left, var right) ->
                node("Same", at).term(left).term(right);
            case Term.Match(var at, var operand, var type, var binding) ->
                node("Match", at)
                        .term(operand)
                        .optional(type, ModelWriter::type)
                        .local(binding);
            case Term.NonNull(var operand) -> (form == Form.FORMAT_1 ? this : word("NonNull")).term(operand);
            case Term.Conditional(var at, var condition, var ifTrue, var ifFalse) ->
                node("Conditional", at).term(condition).term(ifTrue).term(ifFalse);
            case Term.Assign(var at, var target, var value) ->
                node("Assign", at).term(target).term(value);
            case Term.Update update ->
                node("Update", update.position())
                        .term(update.target())
                        .primitive(update.type())
                        .operator(update.operator())
                        .primitive(update.promoted())
                        .term(update.operand())
                        .word(update.yieldsOldValue());
            case Term.Call(var at, var method, var isDirect, var receiver, var arguments) ->
                node("Call", at)
                        .methodRef(method)
                        .word(isDirect)
                        .optional(receiver, ModelWriter::term)
                        .terms(arguments);
            case Term.Construct(var type, var fields) ->
                word("Construct").classRef(type).terms(fields);
            case Term.Allocate(var at, var type) -> node("Allocate", at).classRef(type);
            case Term.NewArray(var at, var element, var dimensions) ->
                node("NewArray", at).type(element).terms(dimensions);
            case Term.ArrayOf(var at, var element, var elements) ->
                node("ArrayOf", at).type(element).terms(elements);
            case Term.Lambda lambda -> lambda(lambda);
            case Term.Compute(var label, var body) ->
                word("Compute").word(label).step(body);
            case Term.Print(var at, var item, var format, var types, var arguments) ->
                node("Print", at)
                        .term(item)
                        .text(format)
                        .list(types, ModelWriter::primitive)
                        .terms(arguments);
            case Term.Throw thrown when form != Form.WHOLE -> term(new Term.Refused(thrown.position(), Words.THROW));
            case Term.Throw(var at, var exception, var message) ->
                node("Throw", at).text(exception).terms(message);
            case Term.Refused(var at, var message) -> node("Refused", at).remark(message);
        };
    }

    private ModelWriter lambda(Term.Lambda lambda) {
        node("Lambda", lambda.position())
                .list(lambda.implemented(), ModelWriter::text)
                .list(lambda.defaults(), ModelWriter::classRef)
                .list(lambda.parameters(), ModelWriter::local)
                .term(lambda.body());
        return form == Form.FORMAT_1 ? this : list(lambda.interfaces(), ModelWriter::classRef);
    }

    private ModelWriter terms(List<Term> terms) {
        return list(terms, ModelWriter::term);
    }

    private ModelWriter step(Step step) {
        return switch (step) {
            case Step.Sequence(var steps) -> word("Sequence").list(steps, ModelWriter::step);
            case Step.Declare(var local) -> word("Declare").local(local);
            case Step.Evaluate(var at, var term) -> node("Evaluate", at).term(term);
            case Step.If(var at, var condition, var then, var otherwise) ->
                node("If", at).term(condition).step(then).step(otherwise);
            case Step.Loop(var at, var label, var condition, var body, var unroll) ->
                node("Loop", at).word(label).term(condition).step(body).word(unroll);
            case Step.Labelled(var label, var body) ->
                word("Labelled").word(label).step(body);
            case Step.Leave(var at, var label, var value) ->
                node("Leave", at).word(label).optional(value, ModelWriter::term);
            case Step.Assert(var at, var condition, var message) ->
                node("Assert", at).term(condition).remark(message);
        };
    }

    private ModelWriter type(TypeRef type) {
        return switch (form == Form.WHOLE ? type : type.erased()) {
            case TypeRef.OfPrimitive(var primitive) -> word("OfPrimitive").primitive(primitive);
            case TypeRef.OfRecord(var name) -> word("OfRecord").classRef(name);
            case TypeRef.OfEnum(var name, var constants) ->
                word("OfEnum").classRef(name).list(constants, ModelWriter::text);
            case TypeRef.OfArray(var element) -> word("OfArray").type(element);
            case TypeRef.OfGenericRecord(var name, var components) ->
                word("OfGenericRecord").classRef(name).list(components, ModelWriter::type);
            case TypeRef.OfSealed(var name, var declared, var cases) ->
                word("OfSealed").classRef(name).text(declared.name()).list(cases, ModelWriter::type);
            case TypeRef.OfFixedArray(var element, var length) ->
                word("OfFixedArray").type(element).word(length);
            case TypeRef.Other(var name) -> word("Other").text(name);
        };
    }

    private ModelWriter node(String kind, Position position) {
        return word(kind).position(position);
    }

    private ModelWriter position(Position position) {
        return form == Form.WHOLE ? text(position.file()).word(position.line()).text(position.text()) : this;
    }

    private ModelWriter local(Local local) {
        return word(local.id()).remark(local.name()).word(local.reassigned());
    }

    private ModelWriter methodRef(MethodRef method) {
        return classRef(method.owner()).text(method.name()).text(method.parameters());
    }

    private ModelWriter classRef(ClassRef name) {
        return text(name.binaryName()).text(name.topLevel());
    }

    private ModelWriter primitive(Primitive type) {
        return word(Words.of(type));
    }

    private ModelWriter operator(Operator operator) {
        return word(Words.of(operator));
    }

    private <T> ModelWriter list(List<T> items, BiConsumer<ModelWriter, T> writer) {
        word(items.size());
        items.forEach(item -> writer.accept(this, item));
        return this;
    }

    private <T> ModelWriter optional(@Nullable T item, BiConsumer<ModelWriter, T> writer) {
        if (item == null) {
            return word(Words.NULL);
        }
        writer.accept(this, item);
        return this;
    }

    /** Text that only messages show. */
    private ModelWriter remark(String text) {
        return form == Form.MEANING ? this : text(text);
    }

    private ModelWriter text(String text) {
        return word(Words.QUOTE + URLEncoder.encode(text, StandardCharsets.UTF_8));
    }

    private ModelWriter word(boolean flag) {
        return word(Boolean.toString(flag));
    }

    private ModelWriter word(long number) {
        return word(Long.toString(number));
    }

    private ModelWriter word(String word) {
        words.add(word);
        return this;
    }
}
