package dev.weft.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ThrowTree;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;

/** Reads a {@code throw} as the exception's name, and the parts of its message that may be known at compile time. */
final class ThrowReader {
    private static final Term UNKNOWN = new Term.Null();

    private final Member member;

    ThrowReader(Member member) {
        this.member = member;
    }

    Step read(ThrowTree tree) {
        SourceFile file = member.file;
        ExpressionTree thrown = tree.getExpression();
        String exception = file.types
                .declared(file.type(thrown))
                .map(type -> type.getSimpleName().toString())
                .filter(name -> !name.isEmpty())
                .orElse("an exception");
        List<Term> message = thrown instanceof NewClassTree creation
                ? creation.getArguments().stream()
                        .filter(this::isString)
                        .limit(1)
                        .flatMap(this::parts)
                        .toList()
                : List.of();
        Position position = file.position(thrown);
        return new Step.Evaluate(position, new Term.Throw(position, exception, message));
    }

    private Stream<Term> parts(ExpressionTree tree) {
        return switch (tree) {
            case ParenthesizedTree inner -> parts(inner.getExpression());
            case BinaryTree sum
            when isString(sum) -> Stream.concat(parts(sum.getLeftOperand()), parts(sum.getRightOperand()));
            case LiteralTree literal -> Stream.of(new Term.Text(String.valueOf(literal.getValue())));
            case MethodInvocationTree call -> format(call).map(this::parts).orElse(Stream.of(UNKNOWN));
            default ->
                Stream.of(
                        member.file.findElement(tree).orElse(null) instanceof VariableElement variable
                                ? variable(variable)
                                : UNKNOWN);
        };
    }

    /** A parameter may be given a constant, as that of a helper like {@code require} is. */
    private Term variable(VariableElement variable) {
        if (variable.getConstantValue() != null) {
            return new Term.Text(variable.getConstantValue().toString());
        }
        return variable.getKind() == ElementKind.PARAMETER ? new Term.Use(member.local(variable)) : UNKNOWN;
    }

    private Optional<? extends ExpressionTree> format(MethodInvocationTree call) {
        MethodRef method = member.file.types.methodRef(member.file.element(call, ExecutableElement.class));
        return switch (method.toString()) {
            case "String.format" ->
                call.getArguments().stream().filter(this::isString).findFirst();
            case "String.formatted" -> Optional.of(((MemberSelectTree) call.getMethodSelect()).getExpression());
            default -> Optional.empty();
        };
    }

    private boolean isString(ExpressionTree tree) {
        return member.file.types.erasure(member.file.type(tree)).equals(new TypeRef.Other(String.class.getName()));
    }
}
