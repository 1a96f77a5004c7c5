package dev.weft.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/** Finds what some trees assign to, and the classes that they declare. */
class Writes extends TreeScanner<@Nullable Void, @Nullable Void> {
    private final SourceFile source;

    Writes(SourceFile source) {
        this.source = source;
    }

    void found(ClassTree type) {}

    /** One place that gives the variable a value. A compound assignment needs an earlier value, so counts twice. */
    void variable(Element variable, int times) {}

    void elementOf(Element array, Tree write) {}

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
        switch (tree) {
            case ClassTree type -> found(type);
            case AssignmentTree assignment -> written(assignment.getVariable(), 1);
            case CompoundAssignmentTree assignment -> written(assignment.getVariable(), 2);
            case UnaryTree unary when TermReader.isIncrement(unary) -> written(unary.getExpression(), 2);
            case EnhancedForLoopTree loop -> written(loop.getVariable(), 1);
            case VariableTree declaration ->
                source.findElement(declaration)
                        .filter(element ->
                                declaration.getInitializer() != null || element.getKind() == ElementKind.PARAMETER)
                        .ifPresent(element -> variable(element, 1));
            case null, default -> {}
        }
        return super.scan(tree, null);
    }

    private void written(Tree target, int times) {
        Tree root = target;
        boolean indexed = false;
        while (root instanceof ArrayAccessTree || root instanceof ParenthesizedTree) {
            indexed |= root instanceof ArrayAccessTree;
            root = root instanceof ArrayAccessTree access
                    ? access.getExpression()
                    : ((ParenthesizedTree) root).getExpression();
        }
        Optional<Element> element = source.findElement(root);
        if (element.isPresent() && indexed) {
            elementOf(element.get(), target);
        } else {
            element.ifPresent(variable -> variable(variable, times));
        }
    }
}
