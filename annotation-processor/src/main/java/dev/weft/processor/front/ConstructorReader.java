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
import java.util.function.Function;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.Elements;

/** Reads a constructor. That of a record or an enum is a function from its arguments to its fields. */
final class ConstructorReader {
    private final Member member;
    private final List<VariableElement> fields;

    ConstructorReader(Member member, List<VariableElement> fields) {
        this.member = member;
        this.fields = fields;
    }

    /** All the code that it may run itself. */
    static List<Tree> withInitialisers(SourceFile file, ClassTree owner, MethodTree constructor) {
        return Stream.<Tree>concat(
                        Stream.of(constructor), owner.getMembers().stream().filter(tree -> isInitialiser(file, tree)))
                .toList();
    }

    private static boolean isInitialiser(SourceFile file, Tree tree) {
        return (tree instanceof BlockTree block && !block.isStatic())
                || (tree instanceof VariableTree field
                        && field.getInitializer() != null
                        && file.findElement(field)
                                .filter(element -> !element.getModifiers().contains(Modifier.STATIC))
                                .isPresent());
    }

    Term read(ClassTree owner, MethodTree tree, ExecutableElement constructor) {
        return owner.getKind() == Tree.Kind.CLASS ? ofClass(owner, tree) : ofValue(owner, tree, constructor);
    }

    private Term ofClass(ClassTree owner, MethodTree tree) {
        int label = member.newLabel();
        List<Step> steps =
                statements(tree, label, call -> Member.sequence(chain(call), initialisers(owner)), this::chain);
        Step body = member.jumps.labelled(label, new Step.Sequence(steps));
        return member.after(member.file.position(tree), body, new Term.This());
    }

    /** Runs another constructor on the same object. */
    private Step chain(MethodInvocationTree call) {
        SourceFile file = member.file;
        return file.types.owner(file.element(call, ExecutableElement.class)).isJdk()
                ? Step.NOTHING
                : new Step.Evaluate(file.position(call), member.calls.call(call, new Term.This(), call.getArguments()));
    }

    private Term ofValue(ClassTree owner, MethodTree tree, ExecutableElement constructor) {
        SourceFile file = member.file;
        Position position = file.position(tree);
        List<Local> locals = fields.stream().map(member::local).toList();
        Term self = new Term.Construct(
                file.types.owner(constructor),
                locals.stream().<Term>map(Term.Use::new).toList());
        member.construct(self);

        int label = member.newLabel();
        List<Step> steps =
                new ArrayList<>(statements(tree, label, _ -> initialisers(owner), call -> delegate(call, locals)));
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

    private List<Step> statements(
            MethodTree tree,
            int end,
            Function<MethodInvocationTree, Step> onSuper,
            Function<MethodInvocationTree, Step> onThis) {
        Function<StatementTree, Step> reader = statement -> statement instanceof ExpressionStatementTree expression
                        && expression.getExpression() instanceof MethodInvocationTree call
                        && call.getMethodSelect() instanceof IdentifierTree name
                ? switch (name.getName().toString()) {
                    case "super" -> onSuper.apply(call);
                    case "this" -> onThis.apply(call);
                    default -> member.steps.read(statement);
                }
                : member.steps.read(statement);
        return member.jumps.inside(
                List.of(Jumps.Landing.of(Jumps.Kind.RETURN, "", end)),
                () -> tree.getBody().getStatements().stream().map(reader).toList());
    }

    private Step initialisers(ClassTree owner) {
        return new Step.Sequence(owner.getMembers().stream()
                .filter(tree -> isInitialiser(member.file, tree))
                .map(tree ->
                        tree instanceof VariableTree field ? initialise(field) : member.steps.read((BlockTree) tree))
                .toList());
    }

    private Step initialise(VariableTree tree) {
        VariableElement field = member.file.element(tree, VariableElement.class);
        Term value = member.terms.read(tree.getInitializer(), field.asType());
        Position position = member.file.position(tree);
        Term target = member.isConstructor()
                ? new Term.Use(member.local(field))
                : new Term.Field(position, new Term.This(), tree.getName().toString());
        return new Step.Evaluate(position, new Term.Assign(position, target, value));
    }

    private Step delegate(MethodInvocationTree call, List<Local> locals) {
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
