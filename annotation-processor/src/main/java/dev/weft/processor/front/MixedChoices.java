package dev.weft.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreeScanner;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/**
 * Finds the choices, {@code ?:} and {@code switch}, whose byte code departs from the specification.
 *
 * <p>By the specification, {@code double d = c ? anInt : aFloat} rounds the {@code int} to a {@code float} first. But
 * javac's {@code Gen} hands the type that the context wants down to the arms, and on to the arms of those, and converts
 * each to it directly. Brackets stop that, unless {@code Lower} has dropped them, which it does whenever it replaces what
 * they hold: a {@code switch} on an enum, or a {@code ?:} whose condition it knows.
 */
final class MixedChoices {
    /** Every type that an integer can be widened to holds those up to this. */
    private static final long LARGEST_EXACT = 1 << 24;

    private final Member member;
    private final ConstantExpressions constants;
    private final IdentityHashMap<ExpressionTree, Primitive> destinations = new IdentityHashMap<>();
    private final IdentityHashMap<ExpressionTree, Optional<Boolean>> truths = new IdentityHashMap<>();

    MixedChoices(Member member) {
        this.member = member;
        constants = new ConstantExpressions(member);
    }

    /** Says that a tree, which is yet to be read, is wanted as this type. */
    void expect(ExpressionTree tree, Primitive wanted) {
        if (!destinations.containsKey(tree) && !type(tree).equals(Optional.of(wanted)) && rounds(tree)) {
            direct(tree, wanted);
        }
    }

    /** The type that this arm is converted to in place of its choice's, if it is an arm and that matters. */
    Optional<Primitive> destination(ExpressionTree arm) {
        return Optional.ofNullable(destinations.get(arm));
    }

    private void direct(ExpressionTree tree, Primitive wanted) {
        for (ExpressionTree arm : exposedArms(tree)) {
            destinations.put(arm, wanted);
            direct(arm, wanted);
        }
    }

    /** Whether going by way of the choice's own type could change an arm's value. */
    private boolean rounds(ExpressionTree tree) {
        return exposedArms(tree).stream()
                .anyMatch(arm -> rounds(arm, type(tree).orElseThrow()) || member.nested(() -> rounds(arm), _ -> false));
    }

    private boolean rounds(ExpressionTree arm, Primitive choice) {
        boolean hasFewerDigits = switch (type(arm).orElse(choice)) {
            case INT -> choice == Primitive.FLOAT;
            case LONG -> choice == Primitive.FLOAT || choice == Primitive.DOUBLE;
            default -> false;
        };
        return hasFewerDigits
                && constants
                        .value(arm)
                        .filter(value -> -LARGEST_EXACT <= value.bits() && value.bits() <= LARGEST_EXACT)
                        .isEmpty();
    }

    /** Those that {@code Gen} hands the wanted type to. */
    private List<ExpressionTree> exposedArms(ExpressionTree tree) {
        if (!member.file.type(tree).getKind().isPrimitive()) {
            return List.of();
        }
        return switch (tree) {
            case ParenthesizedTree inner when isReplaced(inner) -> exposedArms(inner.getExpression());
            // A known condition leaves one arm, which is put in a cast unless it has the right type.
            case ConditionalExpressionTree choice ->
                survivor(choice)
                        .map(arm -> type(arm).equals(type(choice)) ? exposedArms(arm) : List.<ExpressionTree>of())
                        .orElseGet(() -> List.of(choice.getTrueExpression(), choice.getFalseExpression()));
            // Any other selector makes a pattern switch, which is computed on its own.
            case SwitchExpressionTree choice
            when isOnEnum(choice) || type(choice.getExpression()).isPresent() -> results(choice);
            default -> List.of();
        };
    }

    private boolean isReplaced(ExpressionTree tree) {
        return switch (tree) {
            case ParenthesizedTree inner -> isReplaced(inner.getExpression());
            case ConditionalExpressionTree choice -> survivor(choice).isPresent();
            case SwitchExpressionTree choice -> isOnEnum(choice);
            case BinaryTree binary -> survivor(binary).isPresent();
            default -> false;
        };
    }

    /** The value of a condition, if {@code Lower} knows it. That is more than the constants: {@code false && x} is one. */
    private Optional<Boolean> truth(ExpressionTree tree) {
        Optional<Boolean> truth = truths.get(tree);
        if (truth == null) {
            truth = member.nested(() -> decide(tree), _ -> Optional.empty());
            truths.put(tree, truth);
        }
        return truth;
    }

    private Optional<Boolean> decide(ExpressionTree tree) {
        return constants.value(tree).map(value -> value.bits() != 0).or(() -> switch (tree) {
            case ParenthesizedTree inner when isReplaced(inner) -> truth(inner.getExpression());
            case UnaryTree not -> truth(not.getExpression()).map(value -> !value);
            case BinaryTree binary -> survivor(binary).flatMap(this::truth);
            case ConditionalExpressionTree choice -> survivor(choice).flatMap(this::truth);
            default -> Optional.empty();
        });
    }

    private Optional<ExpressionTree> survivor(BinaryTree tree) {
        boolean isOr = tree.getKind() == Tree.Kind.CONDITIONAL_OR;
        return isOr || tree.getKind() == Tree.Kind.CONDITIONAL_AND
                ? truth(tree.getLeftOperand())
                        .map(left -> left == isOr ? tree.getLeftOperand() : tree.getRightOperand())
                : Optional.empty();
    }

    /** An arm that declares a class is never dropped. */
    private Optional<ExpressionTree> survivor(ConditionalExpressionTree tree) {
        ExpressionTree ifTrue = tree.getTrueExpression();
        ExpressionTree ifFalse = tree.getFalseExpression();
        return truth(tree.getCondition())
                .filter(holds -> find(holds ? ifFalse : ifTrue, ClassTree.class, _ -> true)
                        .isEmpty())
                .map(holds -> holds ? ifTrue : ifFalse);
    }

    private static List<ExpressionTree> results(SwitchExpressionTree choice) {
        List<ExpressionTree> results = new ArrayList<>();
        for (CaseTree arm : choice.getCases()) {
            if (arm.getBody() instanceof ExpressionTree value) {
                results.add(value);
            } else {
                find(arm, YieldTree.class, tree -> !(tree instanceof SwitchExpressionTree))
                        .forEach(jump -> results.add(jump.getValue()));
            }
        }
        return results;
    }

    private static <T extends Tree> List<T> find(Tree root, Class<T> kind, Predicate<Tree> enters) {
        List<T> found = new ArrayList<>();
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
                if (kind.isInstance(tree)) {
                    found.add(kind.cast(tree));
                }
                return tree != null && enters.test(tree) ? super.scan(tree, null) : null;
            }
        }.scan(root, null);
        return found;
    }

    private boolean isOnEnum(SwitchExpressionTree choice) {
        return member.file
                .types
                .declared(member.file.type(choice.getExpression()))
                .filter(selector -> selector.getKind() == ElementKind.ENUM)
                .isPresent();
    }

    private Optional<Primitive> type(ExpressionTree tree) {
        return member.file.types.primitive(member.file.type(tree));
    }
}
