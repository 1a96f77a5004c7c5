package dev.weft.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** Reads lambdas, and method references as the lambdas that they stand for. */
final class LambdaReader {
    private final Member member;

    LambdaReader(Member member) {
        this.member = member;
    }

    Term lambda(LambdaExpressionTree tree) {
        SourceFile file = member.file;
        TypeMirror result = descriptor(tree).getReturnType();
        return new Term.Lambda(
                file.position(tree),
                implemented(tree),
                file.types.defaults(file.type(tree)),
                tree.getParameters().stream()
                        .map(parameter -> member.local(file.element(parameter, VariableElement.class)))
                        .toList(),
                tree.getBody() instanceof BlockTree block
                        ? member.steps.body(block, result)
                        : member.terms.read((ExpressionTree) tree.getBody(), result),
                interfaces(tree));
    }

    Term reference(MemberReferenceTree tree) {
        SourceFile file = member.file;
        ExecutableElement method = file.element(tree, ExecutableElement.class);
        boolean constructs = tree.getMode() == MemberReferenceTree.ReferenceMode.NEW;
        if (constructs && file.type(tree.getQualifierExpression()).getKind() == TypeKind.ARRAY) {
            return file.refuse(tree, "kernels cannot refer to an array's constructor; write new in a lambda");
        }
        if (constructs && !member.calls.isCreatable(Javac.owner(method))) {
            return member.calls.refuseObject(tree, Javac.owner(method));
        }
        if (method.isVarArgs()) {
            return file.refuse(tree, "kernels cannot refer to a method of variable arity; call it from a lambda");
        }
        if (constructs
                || method.getModifiers().contains(Modifier.STATIC)
                || member.names.isType(tree.getQualifierExpression())) {
            return forwarding(tree, method, null);
        }
        // The receiver is evaluated once, where the reference is written.
        Position position = file.position(tree);
        Local receiver = member.newLocal("receiver", false);
        return member.after(
                position,
                Member.define(position, receiver, member.terms.read(tree.getQualifierExpression())),
                forwarding(tree, method, new Term.Use(receiver)));
    }

    private Term forwarding(MemberReferenceTree tree, ExecutableElement method, @Nullable Term bound) {
        SourceFile file = member.file;
        ExecutableType descriptor = descriptor(tree);
        List<? extends TypeMirror> given = descriptor.getParameterTypes();
        int receivers = given.size() - method.getParameters().size();
        List<Local> parameters = new ArrayList<>();
        List<Term> arguments = new ArrayList<>();
        for (int i = 0; i < given.size(); i++) {
            parameters.add(member.newLocal("argument", false));
            if (i >= receivers) {
                TypeMirror wanted = method.getParameters().get(i - receivers).asType();
                arguments.add(member.terms.convert(new Term.Use(parameters.getLast()), given.get(i), wanted));
            }
        }
        Position position = file.position(tree);
        Term call = member.calls.listsConstants(method)
                ? member.calls.values(tree, Javac.owner(method))
                : member.calls.call(
                        position, method, receivers == 0 ? bound : new Term.Use(parameters.getFirst()), arguments);
        return new Term.Lambda(
                position,
                implemented(tree),
                file.types.defaults(file.type(tree)),
                parameters,
                member.terms.convert(
                        CallReader.through(tree.getQualifierExpression(), call),
                        method.getReturnType(),
                        descriptor.getReturnType()),
                interfaces(tree));
    }

    /** The type of the one abstract method that the tree implements. */
    private ExecutableType descriptor(ExpressionTree tree) {
        DeclaredType type = functionalInterface(tree);
        return (ExecutableType)
                member.file.javac.types.asMemberOf(type, abstractMethods(type).getFirst());
    }

    private List<String> implemented(ExpressionTree tree) {
        TypeReader types = member.file.types;
        return abstractMethods(functionalInterface(tree)).stream()
                .flatMap(method ->
                        Stream.concat(Stream.of(types.methodRef(method).key()), types.overridden(method).stream()))
                .distinct()
                .toList();
    }

    private List<ClassRef> interfaces(ExpressionTree tree) {
        return bounds(tree)
                .map(type -> member.file.types.classRef((TypeElement) type.asElement()))
                .toList();
    }

    private Stream<DeclaredType> bounds(ExpressionTree tree) {
        TypeMirror target = member.file.type(tree);
        return (target instanceof IntersectionType both ? both.getBounds().stream() : Stream.of(target))
                .map(DeclaredType.class::cast);
    }

    private DeclaredType functionalInterface(ExpressionTree tree) {
        return bounds(tree)
                .filter(type -> !abstractMethods(type).isEmpty())
                .findFirst()
                .orElseThrow(Javac.ErroneousException::new);
    }

    /** Several only if they are one method, inherited from several interfaces. */
    private List<ExecutableElement> abstractMethods(DeclaredType type) {
        List<ExecutableElement> all = member.file.types.methods(type);
        Elements elements = member.file.javac.elements;
        return all.stream()
                .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT) && !isObjectsMethod(method))
                .filter(method ->
                        all.stream().noneMatch(other -> elements.overrides(other, method, Javac.owner(other))))
                .toList();
    }

    private boolean isObjectsMethod(ExecutableElement method) {
        return Set.of("equals(java.lang.Object)", "hashCode()", "toString()")
                .contains(member.file.types.methodRef(method).key());
    }
}
