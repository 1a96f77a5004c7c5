package dev.weft.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import java.util.Optional;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Evaluates the primitive constant expressions of JLS 15.29, whose values javac keeps to itself. */
final class ConstantExpressions {
    private final Member member;

    ConstantExpressions(Member member) {
        this.member = member;
    }

    /** Empty unless the tree is one. */
    Optional<Expr.Constant> value(ExpressionTree tree) {
        if (!member.file.type(tree).getKind().isPrimitive()) {
            return Optional.empty();
        }
        return member.<Optional<? extends Expr>>nested(() -> fold(tree), _ -> Optional.empty())
                .map(value -> (Expr.Constant) Exprs.cast(type(tree), value));
    }

    private Optional<? extends Expr> fold(ExpressionTree tree) {
        return switch (tree) {
            case LiteralTree literal -> of(literal.getValue());
            case IdentifierTree _ -> variable(tree);
            case MemberSelectTree select when member.names.isType(select.getExpression()) -> variable(tree);
            case ParenthesizedTree inner -> value(inner.getExpression());
            case TypeCastTree cast -> value(cast.getExpression());
            case UnaryTree unary ->
                value(unary.getExpression()).map(operand -> switch (unary.getKind()) {
                    case UNARY_PLUS -> operand;
                    case UNARY_MINUS -> Exprs.unary(Op.NEGATE, operand);
                    default -> Exprs.not(operand);
                });
            case BinaryTree binary ->
                value(binary.getLeftOperand())
                        .flatMap(left -> value(binary.getRightOperand()).flatMap(right -> binary(binary, left, right)));
            case ConditionalExpressionTree choice ->
                value(choice.getCondition())
                        .flatMap(test -> value(choice.getTrueExpression())
                                .flatMap(ifTrue -> value(choice.getFalseExpression())
                                        .map(ifFalse -> Exprs.select(test, ifTrue, ifFalse))));
            default -> Optional.empty();
        };
    }

    private Optional<Expr> variable(ExpressionTree name) {
        return of(member.file.element(name, VariableElement.class).getConstantValue());
    }

    private static Optional<Expr> of(@Nullable Object value) {
        return value != null && NameReader.constant(value) instanceof Term.Literal(Primitive type, long bits)
                ? Optional.of(new Expr.Constant(Type.of(type), bits))
                : Optional.empty();
    }

    private Optional<Expr> binary(BinaryTree tree, Expr left, Expr right) {
        if (tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
            return Optional.of(
                    tree.getKind() == Tree.Kind.CONDITIONAL_AND ? Exprs.and(left, right) : Exprs.or(left, right));
        }
        Operator operator = TermReader.operator(tree.getKind().name());
        Primitive promoted = TermReader.promoted(operator, type(tree.getLeftOperand()), type(tree.getRightOperand()));
        Expr second = Exprs.cast(operator.isShift() ? Primitive.INT : promoted, right);
        boolean throwsWhenRun = (operator == Operator.DIVIDE || operator == Operator.REMAINDER)
                && second.type().isInteger()
                && second.equals(Exprs.zero(second.type()));
        return throwsWhenRun
                ? Optional.empty()
                : Optional.of(Exprs.binary(Op.valueOf(operator.name()), Exprs.cast(promoted, left), second));
    }

    private Primitive type(ExpressionTree tree) {
        return member.file.types.primitive(member.file.type(tree)).orElseThrow();
    }
}
