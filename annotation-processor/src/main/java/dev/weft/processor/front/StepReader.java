package dev.weft.processor.front;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EmptyStatementTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.tree.YieldTree;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Reads statements. */
final class StepReader {
    private final Member member;

    StepReader(Member member) {
        this.member = member;
    }

    /** The body of a method or lambda. */
    Term body(BlockTree block, TypeMirror result) {
        int label = member.newLabel();
        return new Term.Compute(
                label,
                member.jumps.inside(
                        List.of(new Jumps.Landing(Jumps.Kind.RETURN, "", label, result)), () -> read(block)));
    }

    Step read(@Nullable StatementTree tree) {
        return tree == null
                ? Step.NOTHING
                : member.nested(() -> dispatch(tree, List.of("")), message -> refuse(tree, message));
    }

    Step readAll(List<? extends StatementTree> trees) {
        return new Step.Sequence(trees.stream().map(this::read).toList());
    }

    /** {@code names} are the labels on the statement, by which a loop can be continued. */
    private Step dispatch(StatementTree tree, List<String> names) {
        SourceFile file = member.file;
        return switch (tree) {
            case BlockTree block -> readAll(block.getStatements());
            case EmptyStatementTree _, ClassTree _ -> Step.NOTHING;
            case VariableTree variable -> variable(variable);
            case ExpressionStatementTree statement ->
                new Step.Evaluate(file.position(tree), member.terms.read(statement.getExpression()));
            case IfTree branch ->
                new Step.If(
                        file.quoted(branch.getCondition()),
                        member.terms.unboxed(branch.getCondition()),
                        read(branch.getThenStatement()),
                        read(branch.getElseStatement()));
            case WhileLoopTree _, DoWhileLoopTree _, ForLoopTree _, EnhancedForLoopTree _ ->
                new LoopReader(member, names).read(tree);
            case LabeledStatementTree labelled -> labelled(labelled, names);
            case SwitchTree choice -> member.switches.statement(choice);
            case BreakTree jump -> leave(tree, member.jumps.take(Jumps.Kind.BREAK, jump.getLabel()), null);
            case ContinueTree jump -> leave(tree, member.jumps.take(Jumps.Kind.CONTINUE, jump.getLabel()), null);
            case YieldTree jump -> leave(tree, member.jumps.take(Jumps.Kind.YIELD, null), jump.getValue());
            case ReturnTree jump -> leave(tree, member.jumps.take(Jumps.Kind.RETURN, null), jump.getExpression());
            case AssertTree assertion -> assertion(assertion);
            case ThrowTree thrown -> new ThrowReader(member).read(thrown);
            case TryTree _ ->
                refuse(
                        tree,
                        "kernels cannot catch exceptions; test the condition first, or catch KernelException"
                                + " on the host");
            case SynchronizedTree _ -> refuse(tree, "kernels have no locks; use atomics or a barrier");
            default -> refuse(tree, "kernels cannot use this statement; write it with if, loops and assignments");
        };
    }

    private Step variable(VariableTree tree) {
        VariableElement variable = member.file.element(tree, VariableElement.class);
        Local local = member.local(variable);
        return tree.getInitializer() == null
                ? new Step.Declare(local)
                : Member.define(
                        member.file.position(tree), local, member.terms.read(tree.getInitializer(), variable.asType()));
    }

    private Step labelled(LabeledStatementTree tree, List<String> names) {
        String name = tree.getLabel().toString();
        int label = member.newLabel();
        List<String> all = Stream.concat(names.stream(), Stream.of(name)).toList();
        return member.jumps.labelled(
                label,
                member.jumps.inside(
                        List.of(Jumps.Landing.of(Jumps.Kind.BREAK, name, label)),
                        () -> dispatch(tree.getStatement(), all)));
    }

    Step leave(Tree tree, Jumps.Landing landing, @Nullable ExpressionTree value) {
        TypeMirror type = landing.type();
        return new Step.Leave(
                member.file.position(tree),
                landing.label(),
                value == null || type == null ? null : member.terms.read(value, type));
    }

    /** A message that is not a constant cannot be built on a device, so the condition stands in for it. */
    private Step assertion(AssertTree tree) {
        String message =
                tree.getDetail() != null && member.terms.read(tree.getDetail()) instanceof Term.Text(String text)
                        ? text
                        : SourceFile.quote(tree.getCondition());
        return new Step.Assert(member.file.position(tree), member.terms.unboxed(tree.getCondition()), message);
    }

    Step refuse(Tree tree, String message) {
        return new Step.Evaluate(member.file.position(tree), member.file.refuse(tree, message));
    }
}
