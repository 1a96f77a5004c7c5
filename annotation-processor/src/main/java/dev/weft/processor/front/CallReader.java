package dev.weft.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Reads calls of methods and constructors. */
final class CallReader {
    private final Member member;

    CallReader(Member member) {
        this.member = member;
    }

    Term invocation(MethodInvocationTree tree) {
        SourceFile file = member.file;
        ExecutableElement method = file.element(tree, ExecutableElement.class);
        TypeElement owner = Javac.owner(method);
        ExpressionTree qualifier =
                tree.getMethodSelect() instanceof MemberSelectTree select ? select.getExpression() : null;
        if (method.getModifiers().contains(Modifier.STATIC)) {
            return member.names.afterQualifier(
                    qualifier, listsConstants(method) ? values(tree, owner) : call(tree, null, tree.getArguments()));
        }
        Term receiver = qualifier == null ? member.self() : member.terms.read(qualifier, file.type(qualifier));
        return owner.getQualifiedName().contentEquals("dev.weft.WorkItem")
                        && method.getSimpleName().contentEquals("printf")
                ? print(tree, receiver)
                : through(qualifier, call(tree, receiver, tree.getArguments()));
    }

    /** A call through {@code super} runs the method that it names. */
    static Term through(@Nullable ExpressionTree qualifier, Term term) {
        return NameReader.isSuper(qualifier) && term instanceof Term.Call call
                ? new Term.Call(call.position(), call.method(), true, call.receiver(), call.arguments())
                : term;
    }

    Term creation(NewClassTree tree) {
        SourceFile file = member.file;
        ExecutableElement constructor = file.element(tree, ExecutableElement.class);
        TypeElement type = Javac.owner(constructor);
        if (type.getKind() == ElementKind.ENUM && tree.getClassBody() != null) {
            return call(tree, superConstructor(tree.getClassBody()), null, tree.getArguments());
        }
        return isCreatable(type) ? call(tree, constructor, null, tree.getArguments()) : refuseObject(tree, type);
    }

    /** The body of an enum's constant has a constructor that only hands its arguments on. */
    private ExecutableElement superConstructor(ClassTree body) {
        return body.getMembers().stream()
                .flatMap(each -> each instanceof MethodTree method && method.getReturnType() == null
                        ? method.getBody().getStatements().stream()
                        : Stream.empty())
                .map(call ->
                        member.file.element(((ExpressionStatementTree) call).getExpression(), ExecutableElement.class))
                .findFirst()
                .orElseThrow(Javac.ErroneousException::new);
    }

    boolean isCreatable(TypeElement type) {
        return type.getKind() != ElementKind.CLASS
                || (Javac.isOrdinaryClass(type)
                        && !member.file.types.classRef(type).isJdk());
    }

    Term refuseObject(Tree tree, TypeElement type) {
        return member.file.refuse(
                tree,
                member.file.types.classRef(type).isJdk()
                        ? "kernels have no heap, so they cannot create the JDK's objects; use a record, an array or"
                                + " a class of your own"
                        : "kernels cannot create an inner, local or anonymous class; use a static nested class, a "
                                + "record or a lambda");
    }

    Term call(Tree tree, @Nullable Term receiver, List<? extends ExpressionTree> trees) {
        return call(tree, member.file.element(tree, ExecutableElement.class), receiver, trees);
    }

    private Term call(
            Tree tree, ExecutableElement method, @Nullable Term receiver, List<? extends ExpressionTree> trees) {
        List<? extends VariableElement> parameters = method.getParameters();
        List<Term> arguments = new ArrayList<>();
        for (int i = 0; i < parameters.size(); i++) {
            TypeMirror type = parameters.get(i).asType();
            boolean spread = method.isVarArgs() && i == parameters.size() - 1 && !passesArray(trees, i, type);
            arguments.add(
                    spread
                            ? member.terms.arrayOf(tree, (ArrayType) type, trees.subList(i, trees.size()))
                            : member.terms.read(trees.get(i), type));
        }
        return call(member.file.position(tree), method, receiver, arguments);
    }

    /** With no receiver, the constructor of a class is given a new object. */
    Term call(Position position, ExecutableElement method, @Nullable Term receiver, List<Term> arguments) {
        MethodRef name = member.file.types.methodRef(method);
        if (method.getKind() == ElementKind.CONSTRUCTOR && Javac.owner(method).getKind() == ElementKind.CLASS) {
            return new Term.Call(
                    position,
                    name,
                    true,
                    receiver == null ? new Term.Allocate(position, name.owner()) : receiver,
                    arguments);
        }
        return new Term.Call(position, name, method.getModifiers().contains(Modifier.PRIVATE), receiver, arguments);
    }

    private boolean passesArray(List<? extends ExpressionTree> trees, int last, TypeMirror parameter) {
        Types types = member.file.javac.types;
        return trees.size() == last + 1
                && types.isAssignable(member.file.type(trees.getLast()), types.erasure(parameter));
    }

    boolean listsConstants(ExecutableElement method) {
        return Javac.owner(method).getKind() == ElementKind.ENUM
                && member.file.types.methodRef(method).key().equals("values()");
    }

    Term values(Tree tree, TypeElement owner) {
        TypeRef.OfEnum type = member.file.types.enumRef(owner);
        return new Term.ArrayOf(
                member.file.position(tree),
                type,
                IntStream.range(0, type.constants().size())
                        .<Term>mapToObj(ordinal -> new Term.EnumConstant(type, ordinal))
                        .toList());
    }

    private Term print(MethodInvocationTree tree, Term item) {
        SourceFile file = member.file;
        ExpressionTree formatTree = tree.getArguments().getFirst();
        if (!(member.terms.read(formatTree) instanceof Term.Text(String format))) {
            return file.refuse(formatTree, "the format of printf must be a constant; pass what varies as arguments");
        }
        List<? extends ExpressionTree> trees =
                tree.getArguments().subList(1, tree.getArguments().size());
        List<Primitive> types = new ArrayList<>();
        for (ExpressionTree argument : trees) {
            Optional<Primitive> type = file.types.primitive(file.type(argument));
            if (type.isEmpty()) {
                return file.refuse(
                        argument, "printf in a kernel takes primitives; pass a record's components, or an ordinal");
            }
            types.add(type.get());
        }
        try {
            var _ = String.format(
                    Locale.ROOT,
                    format,
                    types.stream().map(type -> NameReader.box(type, 0)).toArray());
        } catch (IllegalFormatException e) {
            return file.refuse(formatTree, "this format does not fit its arguments (" + e + "); mend one or the other");
        }
        return new Term.Print(
                file.position(tree),
                item,
                format,
                types,
                trees.stream().map(member.terms::unboxed).toList());
    }
}
