package dev.weft.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Reads expressions. */
final class TermReader {
    private final Member member;

    TermReader(Member member) {
        this.member = member;
    }

    /** Reads a value that is assigned, passed or returned as the given type. */
    Term read(ExpressionTree tree, TypeMirror target) {
        return member.conversions.read(tree, target);
    }

    Term convert(Term term, TypeMirror from, TypeMirror to) {
        return member.conversions.convert(term, from, to);
    }

    /** Reads a condition, an index or the like. */
    Term unboxed(ExpressionTree tree) {
        return member.conversions.readUnboxed(tree);
    }

    private Term read(ExpressionTree tree, Primitive target) {
        return member.conversions.read(tree, target);
    }

    Term read(ExpressionTree tree) {
        return member.nested(() -> dispatch(tree), message -> member.file.refuse(tree, message));
    }

    private Term dispatch(ExpressionTree tree) {
        SourceFile file = member.file;
        TypeMirror type = file.type(tree);
        return switch (tree) {
            case ParenthesizedTree inner -> read(inner.getExpression());
            case LiteralTree literal ->
                literal.getValue() == null ? new Term.Null() : NameReader.constant(literal.getValue());
            case IdentifierTree _, MemberSelectTree _ -> member.names.read(tree);
            case ArrayAccessTree access ->
                new Term.Index(file.position(tree), read(access.getExpression()), unboxed(access.getIndex()));
            case TypeCastTree cast -> read(cast.getExpression(), type);
            case UnaryTree unary -> unary(unary);
            case BinaryTree binary -> binary(binary);
            case ConditionalExpressionTree choice ->
                new Term.Conditional(
                        file.quoted(choice.getCondition()),
                        unboxed(choice.getCondition()),
                        read(choice.getTrueExpression(), type),
                        read(choice.getFalseExpression(), type));
            case AssignmentTree assignment ->
                new Term.Assign(
                        file.position(tree),
                        read(assignment.getVariable()),
                        read(assignment.getExpression(), file.type(assignment.getVariable())));
            case CompoundAssignmentTree assignment -> compound(assignment);
            case MethodInvocationTree call -> member.calls.invocation(call);
            case NewClassTree creation -> member.calls.creation(creation);
            case NewArrayTree creation -> array(creation, (ArrayType) type);
            case LambdaExpressionTree lambda -> member.lambdas.lambda(lambda);
            case MemberReferenceTree reference -> member.lambdas.reference(reference);
            case SwitchExpressionTree choice -> member.switches.expression(choice);
            case InstanceOfTree test -> member.patterns.instanceOf(test);
            default -> file.refuse(tree, "kernels cannot use this expression; compute it before the launch");
        };
    }

    static boolean isIncrement(UnaryTree tree) {
        return tree.getKind().name().endsWith("CREMENT");
    }

    private Term unary(UnaryTree tree) {
        Term operand = isIncrement(tree) ? read(tree.getExpression()) : unboxed(tree.getExpression());
        Primitive type = primitive(tree.getExpression()).orElseThrow(Javac.ErroneousException::new);
        if (isIncrement(tree)) {
            String kind = tree.getKind().name();
            return new Term.Update(
                    member.file.position(tree),
                    operand,
                    type,
                    kind.endsWith("INCREMENT") ? Operator.ADD : Operator.SUBTRACT,
                    type.promoted(),
                    new Term.Convert(type.promoted(), new Term.Literal(Primitive.INT, 1)),
                    kind.startsWith("POSTFIX"));
        }
        return switch (tree.getKind()) {
            case UNARY_MINUS -> new Term.Negate(operand);
            case UNARY_PLUS -> operand;
            default -> new Term.Not(operand);
        };
    }

    private Term binary(BinaryTree tree) {
        ExpressionTree left = tree.getLeftOperand();
        ExpressionTree right = tree.getRightOperand();
        if (tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
            Position position = member.file.quoted(left);
            return tree.getKind() == Tree.Kind.CONDITIONAL_AND
                    ? new Term.Conditional(position, unboxed(left), unboxed(right), NameReader.constant(false))
                    : new Term.Conditional(position, unboxed(left), NameReader.constant(true), unboxed(right));
        }
        Operator operator = operator(tree.getKind().name());
        Optional<Primitive> leftType = primitive(left);
        Optional<Primitive> rightType = primitive(right);
        boolean identity = (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL)
                && !member.file.type(left).getKind().isPrimitive()
                && !member.file.type(right).getKind().isPrimitive();
        if (identity || leftType.isEmpty() || rightType.isEmpty()) {
            return onObjects(tree, operator, read(left), read(right));
        }
        Primitive promoted = promoted(operator, leftType.get(), rightType.get());
        return new Term.Binary(
                member.file.position(tree),
                operator,
                read(left, promoted),
                read(right, operator.isShift() ? Primitive.INT : promoted));
    }

    private Term onObjects(BinaryTree tree, Operator operator, Term left, Term right) {
        SourceFile file = member.file;
        if (operator == Operator.ADD) {
            return NameReader.concatenated(left, right)
                    .orElseGet(() -> file.refuse(tree, "kernels cannot build strings; pass the values to printf"));
        }
        boolean enums = Stream.of(tree.getLeftOperand(), tree.getRightOperand())
                .allMatch(operand -> file.types.typeRef(file.type(operand)) instanceof TypeRef.OfEnum);
        if (enums) {
            return new Term.Binary(file.position(tree), operator, left, right);
        }
        Term same = new Term.Same(file.position(tree), left, right);
        return operator == Operator.EQUAL ? same : new Term.Not(same);
    }

    private Term compound(CompoundAssignmentTree tree) {
        Optional<Primitive> type = primitive(tree.getVariable());
        Optional<Primitive> operandType = primitive(tree.getExpression());
        if (type.isEmpty() || operandType.isEmpty()) {
            return member.file.refuse(tree, "kernels cannot build strings; pass the values to printf");
        }
        Operator operator = operator(tree.getKind().name().replace("_ASSIGNMENT", ""));
        Primitive promoted = promoted(operator, type.get(), operandType.get());
        return new Term.Update(
                member.file.position(tree),
                read(tree.getVariable()),
                type.get(),
                operator,
                promoted,
                read(tree.getExpression(), operator.isShift() ? Primitive.INT : promoted),
                false);
    }

    static Primitive promoted(Operator operator, Primitive left, Primitive right) {
        return operator.isShift() ? left.promoted() : left.promotedWith(right);
    }

    static Operator operator(String kind) {
        return switch (kind) {
            case "PLUS" -> Operator.ADD;
            case "MINUS" -> Operator.SUBTRACT;
            case "LEFT_SHIFT" -> Operator.SHIFT_LEFT;
            case "RIGHT_SHIFT" -> Operator.SHIFT_RIGHT;
            case "UNSIGNED_RIGHT_SHIFT" -> Operator.SHIFT_RIGHT_UNSIGNED;
            case "EQUAL_TO" -> Operator.EQUAL;
            case "NOT_EQUAL_TO" -> Operator.NOT_EQUAL;
            case "LESS_THAN" -> Operator.LESS;
            case "LESS_THAN_EQUAL" -> Operator.LESS_OR_EQUAL;
            case "GREATER_THAN" -> Operator.GREATER;
            case "GREATER_THAN_EQUAL" -> Operator.GREATER_OR_EQUAL;
            default -> Operator.valueOf(kind);
        };
    }

    private Term array(NewArrayTree tree, ArrayType type) {
        if (tree.getInitializers() != null) {
            return arrayOf(tree, type, tree.getInitializers());
        }
        TypeMirror element = type;
        for (int i = 0; i < tree.getDimensions().size(); i++) {
            element = ((ArrayType) element).getComponentType();
        }
        return element instanceof ArrayType
                ? member.file.refuse(tree, "the rows of a private array are fixed; give every dimension its length")
                : new Term.NewArray(
                        member.file.position(tree),
                        member.file.types.layouts.of(element),
                        tree.getDimensions().stream().map(this::unboxed).toList());
    }

    Term arrayOf(Tree tree, ArrayType type, List<? extends ExpressionTree> elements) {
        // The arguments for T... may be of any class.
        boolean isOpen = type.getComponentType().getKind() == TypeKind.TYPEVAR;
        return new Term.ArrayOf(
                member.file.position(tree),
                isOpen
                        ? new TypeRef.Other(Object.class.getName())
                        : member.file.types.layouts.of(type.getComponentType()),
                elements.stream()
                        .map(element -> read(element, type.getComponentType()))
                        .toList());
    }

    private Optional<Primitive> primitive(ExpressionTree tree) {
        return member.file.types.primitive(member.file.type(tree));
    }
}
