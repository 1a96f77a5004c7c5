package dev.weft.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/** The state of reading one method or field initialiser, and the readers that share it. */
final class Member {
    final SourceFile file;
    final TermReader terms = new TermReader(this);
    final Conversions conversions = new Conversions(this);
    final StepReader steps = new StepReader(this);
    final CallReader calls = new CallReader(this);
    final NameReader names = new NameReader(this);
    final LambdaReader lambdas = new LambdaReader(this);
    final SwitchReader switches = new SwitchReader(this);
    final PatternReader patterns = new PatternReader(this);
    final Jumps jumps = new Jumps();

    private final Map<Element, Integer> assignments = new HashMap<>();
    private final Map<Element, Local> locals = new HashMap<>();
    private @Nullable Term constructed;
    private int nextNumber;
    private int depth;

    Member(SourceFile file, List<? extends Tree> trees) {
        this.file = file;
        new Writes(file) {
            @Override
            void variable(Element variable, int times) {
                assignments.merge(variable, times, Integer::sum);
            }
        }.scan(trees, null);
    }

    Local local(Element variable) {
        return locals.computeIfAbsent(
                variable,
                _ -> newLocal(variable.getSimpleName().toString(), assignments.getOrDefault(variable, 0) > 1));
    }

    Local newLocal(String name, boolean reassigned) {
        return new Local(nextNumber++, name, reassigned);
    }

    int newLabel() {
        return nextNumber++;
    }

    /**
     * In the constructor of a record or an enum, fields are local variables, and {@code this} is the object that they
     * make.
     */
    void construct(Term self) {
        constructed = self;
    }

    boolean isConstructor() {
        return constructed != null;
    }

    Term self() {
        return constructed == null ? new Term.This() : constructed;
    }

    /** Reads one level of the syntax. Lowering enforces the limit; this looser one keeps the reader's stack small. */
    <T> T nested(Supplier<T> reader, Function<String, T> refusal) {
        if (depth > 2 * Limits.NESTING) {
            return refusal.apply(Limits.TOO_DEEP);
        }
        depth++;
        try {
            return reader.get();
        } finally {
            depth--;
        }
    }

    /** Declares a variable and gives it a value. */
    static Step define(Position position, Local local, Term value) {
        return sequence(new Step.Declare(local), assign(position, local, value));
    }

    static Step assign(Position position, Local local, Term value) {
        return new Step.Evaluate(position, new Term.Assign(position, new Term.Use(local), value));
    }

    static Step sequence(Step... steps) {
        return new Step.Sequence(List.of(steps));
    }

    /** Runs a step, then gives a value. */
    Term after(Position position, Step first, Term value) {
        int label = newLabel();
        return new Term.Compute(label, sequence(first, new Step.Leave(position, label, value)));
    }

    /** Finds what some trees assign to, and the classes that they declare. */
    static class Writes extends TreeScanner<@Nullable Void, @Nullable Void> {
        private final SourceFile source;

        Writes(SourceFile source) {
            this.source = source;
        }

        void found(ClassTree type) {}

        /** One place that gives the variable a value. A compound assignment needs an earlier value, so counts twice. */
        void variable(Element variable, int times) {}

        @Override
        public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
            switch (tree) {
                case ClassTree type -> found(type);
                case AssignmentTree assignment -> written(assignment.getVariable(), 1);
                case CompoundAssignmentTree assignment -> written(assignment.getVariable(), 2);
                case UnaryTree unary when TermReader.isIncrement(unary) -> written(unary.getExpression(), 2);
                case BindingPatternTree pattern -> written(pattern.getVariable(), 1);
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
            switch (target) {
                case ParenthesizedTree inner -> written(inner.getExpression(), times);
                case ArrayAccessTree _ -> {}
                default -> source.findElement(target).ifPresent(variable -> variable(variable, times));
            }
        }
    }
}
