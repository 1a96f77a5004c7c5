package dev.weft.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.Elements;

/** Reads the constructor of a record or an enum as a function from its arguments to its fields. */
final class ConstructorReader {
    private final Member member;
    private final List<VariableElement> fields;

    ConstructorReader(Member member, List<VariableElement> fields) {
        this.member = member;
        this.fields = fields;
    }

    Term read(ClassTree owner, MethodTree tree, ExecutableElement constructor) {
        SourceFile file = member.file;
        Position position = file.position(tree);
        List<Local> locals = fields.stream().map(member::local).toList();
        Term self = new Term.Construct(
                file.types.owner(constructor),
                locals.stream().<Term>map(Term.Use::new).toList());
        member.construct(self);

        int label = member.newLabel();
        List<Step> steps = new ArrayList<>();
        member.jumps.inside(List.of(Jumps.Landing.of(Jumps.Kind.RETURN, "", label)), () -> {
            for (StatementTree statement : tree.getBody().getStatements()) {
                steps.add(
                        switch (calledConstructor(statement)) {
                            case "super" -> initialisers(owner);
                            case "this" -> delegate(statement, locals);
                            default -> member.steps.read(statement);
                        });
            }
            return steps;
        });
        if (file.javac.elements.isCompactConstructor(constructor) || isImplicit(constructor)) {
            for (int i = 0; i < constructor.getParameters().size(); i++) {
                Local argument = member.local(constructor.getParameters().get(i));
                steps.add(Member.assign(position, locals.get(i), new Term.Use(argument)));
            }
        }
        return member.after(
                position,
                Member.sequence(
                        new Step.Sequence(
                                locals.stream().<Step>map(Step.Declare::new).toList()),
                        member.jumps.labelled(label, new Step.Sequence(steps))),
                self);
    }

    private boolean isImplicit(ExecutableElement constructor) {
        return member.file.javac.elements.getOrigin(constructor) == Elements.Origin.MANDATED;
    }

    private static String calledConstructor(StatementTree statement) {
        return statement instanceof ExpressionStatementTree expression
                        && expression.getExpression() instanceof MethodInvocationTree call
                        && call.getMethodSelect() instanceof IdentifierTree name
                ? name.getName().toString()
                : "";
    }

    /** Only an enum can have any. */
    private Step initialisers(ClassTree owner) {
        List<Step> steps = new ArrayList<>();
        for (Tree tree : owner.getMembers()) {
            if (tree instanceof BlockTree block && !block.isStatic()) {
                steps.add(member.steps.refuse(
                        block, "kernels cannot run an enum's initialiser block; move it into the constructor"));
            } else if (tree instanceof VariableTree field && field.getInitializer() != null) {
                VariableElement element = member.file.element(field, VariableElement.class);
                if (fields.contains(element)) {
                    Term value = member.terms.read(field.getInitializer(), element.asType());
                    steps.add(Member.assign(member.file.position(field), member.local(element), value));
                }
            }
        }
        return new Step.Sequence(steps);
    }

    private Step delegate(StatementTree statement, List<Local> locals) {
        MethodInvocationTree call = (MethodInvocationTree) ((ExpressionStatementTree) statement).getExpression();
        Position position = member.file.position(call);
        Local made = member.newLocal("made", false);
        List<Step> steps = new ArrayList<>(
                List.of(Member.define(position, made, member.calls.call(call, null, call.getArguments()))));
        for (Local field : locals) {
            steps.add(Member.assign(position, field, new Term.Field(position, new Term.Use(made), field.name())));
        }
        return new Step.Sequence(steps);
    }
}
