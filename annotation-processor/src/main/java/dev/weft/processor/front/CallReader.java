package dev.weft.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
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
                : call(tree, receiver, tree.getArguments());
    }

    Term creation(NewClassTree tree) {
        ElementKind kind = member.file
                .types
                .declared(member.file.type(tree))
                .orElseThrow(Javac.ErroneousException::new)
                .getKind();
        return tree.getClassBody() == null && (kind == ElementKind.RECORD || kind == ElementKind.ENUM)
                ? call(tree, null, tree.getArguments())
                : refuseObject(tree);
    }

    Term refuseObject(Tree tree) {
        return member.file.refuse(
                tree,
                "kernels have no heap, so the only objects that they can create are records and arrays;"
                        + " use a record, or a lambda for an anonymous class");
    }

    Term call(Tree tree, @Nullable Term receiver, List<? extends ExpressionTree> trees) {
        ExecutableElement method = member.file.element(tree, ExecutableElement.class);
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

    Term call(Position position, ExecutableElement method, @Nullable Term receiver, List<Term> arguments) {
        return new Term.Call(
                position,
                member.file.types.methodRef(method),
                method.getModifiers().contains(Modifier.PRIVATE),
                receiver,
                arguments);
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
