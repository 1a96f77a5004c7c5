package dev.weft.processor.front;

import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;

/** Reads one loop, of any of Java's four forms, as a {@code while} loop. */
final class LoopReader {
    private static final Term TRUE = new Term.Literal(Primitive.BOOLEAN, 1);

    private final Member member;
    private final SourceFile file;
    private final List<String> names;
    private final int end;

    LoopReader(Member member, List<String> names) {
        this.member = member;
        this.file = member.file;
        this.names = names;
        end = member.newLabel();
    }

    Step read(StatementTree tree) {
        return switch (tree) {
            case WhileLoopTree loop ->
                new Step.Loop(
                        file.quoted(loop.getCondition()),
                        end,
                        member.terms.unboxed(loop.getCondition()),
                        body(loop.getStatement()),
                        false);
            case DoWhileLoopTree loop -> {
                Position test = file.quoted(loop.getCondition());
                Step body = body(loop.getStatement());
                Term finished = new Term.Not(member.terms.unboxed(loop.getCondition()));
                Step leave = new Step.If(test, finished, new Step.Leave(test, end, null), Step.NOTHING);
                yield new Step.Loop(file.position(tree), end, TRUE, Member.sequence(body, leave), false);
            }
            case ForLoopTree loop -> counted(loop);
            default -> overArray((EnhancedForLoopTree) tree);
        };
    }

    private Step counted(ForLoopTree loop) {
        ExpressionTree condition = loop.getCondition();
        return Member.sequence(
                member.steps.readAll(loop.getInitializer()),
                new Step.Loop(
                        condition == null ? file.position(loop) : file.quoted(condition),
                        end,
                        condition == null ? TRUE : member.terms.unboxed(condition),
                        Member.sequence(body(loop.getStatement()), member.steps.readAll(loop.getUpdate())),
                        loop.getInitializer().stream().anyMatch(this::asksToUnroll)));
    }

    private Step overArray(EnhancedForLoopTree loop) {
        if (!(file.type(loop.getExpression()) instanceof ArrayType type)) {
            return member.steps.refuse(
                    loop.getExpression(), "a kernel's for-each loop runs over a Java array; count an index instead");
        }
        Position position = file.quoted(loop.getExpression());
        VariableElement variable = file.element(loop.getVariable(), VariableElement.class);
        Local array = member.newLocal("elements", false);
        Local counter = member.newLocal(variable.getSimpleName() + "_index", true);
        Term index = new Term.Use(counter);
        Term element = member.terms.convert(
                new Term.Index(position, new Term.Use(array), index), type.getComponentType(), variable.asType());
        Term next = new Term.Binary(position, Operator.ADD, index, new Term.Literal(Primitive.INT, 1));
        return Member.sequence(
                Member.define(position, array, member.terms.read(loop.getExpression())),
                Member.define(position, counter, new Term.Literal(Primitive.INT, 0)),
                new Step.Loop(
                        position,
                        end,
                        new Term.Binary(position, Operator.LESS, index, new Term.Length(new Term.Use(array))),
                        Member.sequence(
                                Member.define(position, member.local(variable), element),
                                body(loop.getStatement()),
                                Member.assign(position, counter, next)),
                        asksToUnroll(loop.getVariable())));
    }

    private Step body(StatementTree body) {
        int next = member.newLabel();
        List<Jumps.Landing> landings = new ArrayList<>(List.of(Jumps.Landing.of(Jumps.Kind.BREAK, "", end)));
        names.forEach(name -> landings.add(Jumps.Landing.of(Jumps.Kind.CONTINUE, name, next)));
        return member.jumps.labelled(next, member.jumps.inside(landings, () -> member.steps.read(body)));
    }

    private boolean asksToUnroll(StatementTree tree) {
        return tree instanceof VariableTree
                && Javac.hasAnnotation(file.element(tree, VariableElement.class), "dev.weft.Unroll");
    }
}
