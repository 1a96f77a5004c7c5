package dev.weft.processor.front;

import com.sun.source.tree.Tree;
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
import org.jspecify.annotations.Nullable;

/** The state of reading one method or field initialiser, and the readers that share it. */
final class Member {
    final SourceFile file;
    final TermReader terms = new TermReader(this);
    final StepReader steps = new StepReader(this);
    final CallReader calls = new CallReader(this);
    final NameReader names = new NameReader(this);
    final LambdaReader lambdas = new LambdaReader(this);
    final SwitchReader switches = new SwitchReader(this);
    final Jumps jumps = new Jumps();

    private final Map<Element, Integer> assignments = new HashMap<>();
    private final Map<Element, Local> locals = new HashMap<>();
    private @Nullable Term constructed;
    private int nextNumber;
    private int depth;

    Member(SourceFile file, Tree tree) {
        this.file = file;
        new Writes(file) {
            @Override
            void variable(Element variable, int times) {
                assignments.merge(variable, times, Integer::sum);
            }
        }.scan(tree, null);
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

    /** In a constructor, fields are local variables, and {@code this} is the object that they make. */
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
}
