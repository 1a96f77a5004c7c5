package dev.weft.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Spells out conversions, boxing, and the casts that the JVM checks. */
final class Conversions {
    private final Member member;
    private final MixedChoices choices;

    Conversions(Member member) {
        this.member = member;
        choices = new MixedChoices(member);
    }

    /** Reads a value that is assigned, passed, returned or cast to the given type. */
    Term read(ExpressionTree tree, TypeMirror target) {
        return target.getKind().isPrimitive()
                ? read(tree, primitive(target).orElseThrow())
                : convert(checked(member.terms.read(tree), erased(tree), target), member.file.type(tree), target);
    }

    Term read(ExpressionTree tree, Primitive target) {
        TypeMirror type = member.file.type(tree);
        choices.expect(tree, target);
        Term value = unboxed(member.terms.read(tree), type, target);
        boolean converts = !primitive(type).equals(Optional.of(target));
        return choices.destination(tree)
                .<Term>map(wanted -> new Term.Direct(wanted, converts ? target : null, value))
                .orElseGet(() -> converts ? new Term.Convert(target, value) : value);
    }

    /** Reads a primitive or a box as that primitive, and anything else as it is. */
    Term readUnboxed(ExpressionTree tree) {
        return primitive(member.file.type(tree)).map(type -> read(tree, type)).orElseGet(() -> member.terms.read(tree));
    }

    Term convert(Term term, TypeMirror from, TypeMirror to) {
        Optional<Primitive> source = primitive(from);
        Optional<Primitive> target = primitive(to);
        if (target.isPresent() && source.isEmpty() && !to.getKind().isPrimitive()) {
            return new Term.CastToBox(target.get(), term);
        }
        Term value = term;
        if (target.isPresent() && !target.equals(source)) {
            value = new Term.Convert(target.get(), unboxed(term, from, target.get()));
        } else if (target.isPresent() && to.getKind().isPrimitive()) {
            value = unboxed(term, from, target.get());
        }
        Optional<Primitive> box = target.or(() -> source);
        return box.isEmpty() || to.getKind().isPrimitive() || to.getKind() == TypeKind.VOID
                ? value
                : new Term.Box(box.get(), value);
    }

    /** What is not declared as a box must be the box of exactly the wanted type. */
    private Term unboxed(Term term, TypeMirror from, Primitive wanted) {
        return from.getKind().isPrimitive()
                ? term
                : new Term.Cast(new TypeRef.OfPrimitive(primitive(from).orElse(wanted)), term);
    }

    private Term checked(Term term, TypeMirror from, TypeMirror to) {
        Types types = member.file.javac.types;
        TypeReader reader = member.file.types;
        if (reader.declared(from).isEmpty() || types.isSubtype(types.erasure(from), types.erasure(to))) {
            return term;
        }
        return reader.declared(to)
                .<Term>map(type -> new Term.Cast(reader.typeRef(types.erasure(type.asType())), term))
                .orElse(term);
    }

    /** All that the JVM knows of the type: after an unchecked cast, a generic method may return anything. */
    private TypeMirror erased(ExpressionTree tree) {
        TypeMirror type = switch (tree) {
            case ParenthesizedTree inner -> erased(inner.getExpression());
            case MethodInvocationTree call ->
                member.file.element(call, ExecutableElement.class).getReturnType();
            default -> member.file.type(tree);
        };
        return type.getKind() == TypeKind.INTERSECTION ? member.file.javac.types.erasure(type) : type;
    }

    private Optional<Primitive> primitive(TypeMirror type) {
        return member.file.types.primitive(type);
    }
}
