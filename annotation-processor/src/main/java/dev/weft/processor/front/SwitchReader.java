package dev.weft.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CaseLabelTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ConstantCaseLabelTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DefaultCaseLabelTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.PatternCaseLabelTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.YieldTree;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** Reads a {@code switch} as a flat run of {@code if}s, which drivers turn back into a jump table. */
final class SwitchReader {
    private static final Term TRUE = new Term.Literal(Primitive.BOOLEAN, 1);
    private static final Term FALSE = new Term.Literal(Primitive.BOOLEAN, 0);

    private final Member member;

    SwitchReader(Member member) {
        this.member = member;
    }

    Step statement(SwitchTree tree) {
        Jumps.Landing end = Jumps.Landing.of(Jumps.Kind.BREAK, "", member.newLabel());
        return new Step.Labelled(end.label(), arms(tree.getExpression(), tree.getCases(), end));
    }

    Term expression(SwitchExpressionTree tree) {
        Jumps.Landing end = new Jumps.Landing(Jumps.Kind.YIELD, "", member.newLabel(), member.file.type(tree));
        return new Term.Compute(end.label(), arms(tree.getExpression(), tree.getCases(), end));
    }

    private Step arms(ExpressionTree selector, List<? extends CaseTree> cases, Jumps.Landing end) {
        if (isEnhanced(selector, cases)) {
            return matching(selector, cases, end);
        }
        Position position = member.file.quoted(selector);
        Local chosen = member.newLocal("selector", false);
        Term value = member.terms.unboxed(selector);
        boolean isNumber =
                member.file.types.primitive(member.file.type(selector)).isPresent();
        List<Step> steps =
                new ArrayList<>(List.of(Member.define(position, chosen, isNumber ? value : new Term.NonNull(value))));
        List<List<Term>> tests = cases.stream()
                .map(arm -> arm.getExpressions().stream()
                        .<Term>map(label -> new Term.Binary(
                                position, Operator.EQUAL, new Term.Use(chosen), member.terms.read(label)))
                        .toList())
                .toList();
        // An expression covers every case, so its last arm takes whatever gets that far.
        boolean lastTakesAll = !cases.isEmpty()
                && (isDefault(cases.getLast())
                        || (end.kind() == Jumps.Kind.YIELD && cases.stream().noneMatch(SwitchReader::isDefault)));

        Term fallsIn = FALSE;
        for (int i = 0; i < cases.size(); i++) {
            CaseTree arm = cases.get(i);
            Term matches = isDefault(arm)
                    ? new Term.Not(
                            anyOf(position, tests.stream().flatMap(List::stream).toList()))
                    : anyOf(position, tests.get(i));
            Term runs = i == cases.size() - 1 && lastTakesAll ? TRUE : anyOf(position, List.of(fallsIn, matches));
            fallsIn = addArm(steps, position, arm, runs, end);
        }
        return new Step.Sequence(steps);
    }

    /** Whether the selector may be null, or of more than one class. */
    private boolean isEnhanced(ExpressionTree selector, List<? extends CaseTree> cases) {
        TypeMirror type = member.file.type(selector);
        return (member.file.types.primitive(type).isEmpty()
                        && !(member.file.types.erasure(type) instanceof TypeRef.OfEnum))
                || cases.stream()
                        .flatMap(arm -> arm.getLabels().stream())
                        .anyMatch(label -> label instanceof PatternCaseLabelTree || isNull(label));
    }

    /** Each label is tried once, in order, since a guard may have effects. */
    private Step matching(ExpressionTree selector, List<? extends CaseTree> cases, Jumps.Landing end) {
        Position position = member.file.quoted(selector);
        TypeMirror type = member.file.type(selector);
        Local chosen = member.newLocal("selector", false);
        Term value = member.terms.read(selector);
        boolean takesNull =
                cases.stream().flatMap(arm -> arm.getLabels().stream()).anyMatch(SwitchReader::isNull);
        List<Step> steps =
                new ArrayList<>(List.of(Member.define(position, chosen, takesNull ? value : new Term.NonNull(value))));
        Function<CaseTree, Term> test = arm -> matches(position, arm, new Term.Use(chosen), type);
        Term fallsIn = FALSE;
        for (int i = 0; i < cases.size(); i++) {
            CaseTree arm = cases.get(i);
            // Only constants can follow a default.
            Term matches = isDefault(arm)
                    ? new Term.Not(
                            anyOf(position, cases.stream().skip(i + 1).map(test).toList()))
                    : test.apply(arm);
            fallsIn = addArm(
                    steps,
                    position,
                    arm,
                    bindsVariables(arm) ? matches : anyOf(position, List.of(fallsIn, matches)),
                    end);
        }
        if (end.kind() == Jumps.Kind.BREAK) {
            steps.add(new Step.If(position, fallsIn, new Step.Leave(position, end.label(), null), Step.NOTHING));
        }
        if (cases.stream().noneMatch(SwitchReader::isDefault)) {
            // javac has seen to every value but a null inside a record.
            steps.add(new Step.Evaluate(position, new Term.Throw(position, "MatchException", List.of())));
        }
        return new Step.Sequence(steps);
    }

    private Term matches(Position position, CaseTree arm, Term selector, TypeMirror type) {
        Term any = anyOf(
                position,
                arm.getLabels().stream()
                        .map(label -> matches(position, label, selector, type))
                        .toList());
        return arm.getGuard() == null
                ? any
                : new Term.Conditional(position, any, member.terms.unboxed(arm.getGuard()), FALSE);
    }

    private Term matches(Position position, CaseLabelTree label, Term selector, TypeMirror type) {
        if (label instanceof PatternCaseLabelTree pattern) {

            return member.patterns.read(pattern.getPattern(), selector, type, false);
        }
        Term constant = member.terms.read(((ConstantCaseLabelTree) label).getConstantExpression());
        if (constant instanceof Term.Literal) {
            Term isNull = new Term.Same(position, selector, new Term.Null());
            return new Term.Conditional(
                    position, isNull, FALSE, new Term.Binary(position, Operator.EQUAL, selector, constant));
        }
        return new Term.Same(position, selector, constant);
    }

    /** Gives the condition under which control falls into the next arm. */
    private Term addArm(List<Step> steps, Position position, CaseTree arm, Term condition, Jumps.Landing end) {
        Term runs = condition;
        Term fallsOut = FALSE;
        if (arm.getCaseKind() == CaseTree.CaseKind.STATEMENT && !endsInJump(arm.getStatements())) {
            Local entered = member.newLocal("in_case", false);
            steps.add(Member.define(position, entered, runs));
            runs = fallsOut = new Term.Use(entered);
        }
        steps.addAll(declarations(arm));
        steps.add(new Step.If(position, runs, member.jumps.inside(List.of(end), () -> body(arm, end)), Step.NOTHING));
        return fallsOut;
    }

    /** Java lets nothing fall into such an arm. */
    private static boolean bindsVariables(CaseTree arm) {
        return arm.getLabels().stream()
                .anyMatch(label ->
                        label instanceof PatternCaseLabelTree test && PatternReader.bindsVariables(test.getPattern()));
    }

    private static boolean isNull(CaseLabelTree label) {
        return label instanceof ConstantCaseLabelTree constant
                && constant.getConstantExpression().getKind() == Tree.Kind.NULL_LITERAL;
    }

    private Step body(CaseTree arm, Jumps.Landing end) {
        if (arm.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
            return member.steps.readAll(arm.getStatements());
        }
        if (arm.getBody() instanceof ExpressionTree value) {
            return member.steps.leave(value, end, value);
        }
        Step body = member.steps.read((StatementTree) arm.getBody());
        return end.kind() == Jumps.Kind.YIELD ? body : Member.sequence(body, member.steps.leave(arm, end, null));
    }

    /** A variable that one arm declares is in scope in those after it. */
    private List<Step> declarations(CaseTree arm) {
        return arm.getCaseKind() == CaseTree.CaseKind.RULE
                ? List.of()
                : arm.getStatements().stream()
                        .filter(VariableTree.class::isInstance)
                        .<Step>map(variable ->
                                new Step.Declare(member.local(member.file.element(variable, VariableElement.class))))
                        .toList();
    }

    private static boolean isDefault(CaseTree arm) {
        return arm.getLabels().stream().anyMatch(DefaultCaseLabelTree.class::isInstance);
    }

    private static boolean endsInJump(List<? extends StatementTree> statements) {
        return !statements.isEmpty()
                && switch (statements.getLast()) {
                    case BreakTree _, ContinueTree _, ReturnTree _, YieldTree _ -> true;
                    case BlockTree block -> endsInJump(block.getStatements());
                    default -> false;
                };
    }

    /** A balanced tree, so that hundreds of labels do not nest deeply. */
    private static Term anyOf(Position position, List<Term> conditions) {
        if (conditions.size() <= 1) {
            return conditions.isEmpty() ? FALSE : conditions.getFirst();
        }
        int half = conditions.size() / 2;
        return new Term.Conditional(
                position,
                anyOf(position, conditions.subList(0, half)),
                TRUE,
                anyOf(position, conditions.subList(half, conditions.size())));
    }
}
