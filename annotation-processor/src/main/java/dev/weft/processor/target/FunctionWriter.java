package dev.weft.processor.target;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the body of one function: the statements that C and Java write alike, and a comment at each source line. */
public abstract class FunctionWriter {
    private final ExpressionWriter expressions;
    private final Declarations declarations;
    private final StringBuilder text = new StringBuilder();
    private final Deque<Label> loops = new ArrayDeque<>();
    private String lastPlace = "";
    private int depth;

    protected FunctionWriter(ExpressionWriter expressions, Declarations declarations) {
        this.expressions = expressions;
        this.declarations = declarations;
    }

    protected abstract String typeName(Variable variable);

    /** Any statement but an assignment, a branch, a loop or a return. */
    protected abstract void other(Stmt stmt);

    /** Writes the loop, given its heading, by {@link #braces}. {@code jumpedTo} says if its label is needed. */
    protected abstract void loop(Stmt.Loop loop, String heading, List<Stmt> body, boolean jumpedTo);

    protected final String text() {
        return text.toString();
    }

    protected final void line(String line) {
        text.append("    ".repeat(depth)).append(line).append('\n');
    }

    protected final void braces(String heading, List<Stmt> body) {
        line(heading + " {");
        indented(body);
        line("}");
    }

    protected final void indented(List<Stmt> body) {
        depth++;
        list(body);
        depth--;
    }

    /** Whether a plain {@code break} would go there. */
    protected final boolean isInnermostLoop(Label label) {
        return label.equals(loops.peek());
    }

    /** For code that has no source of its own to point at. */
    protected boolean showsLines() {
        return true;
    }

    protected final void list(List<Stmt> body) {
        for (int i = 0; i < body.size(); i++) {
            Stmt stmt = body.get(i);
            mark(stmt);
            if (i + 1 < body.size() && body.get(i + 1) instanceof Stmt.Loop loop && isCounter(stmt, loop)) {
                declare(loop);
                loop(loop, definition((Stmt.Assign) stmt));
                i++;
            } else if (stmt instanceof Stmt.Assign assign
                    && declarations.before(stmt).equals(List.of(assign.target()))
                    && Exprs.reads(assign.value()).noneMatch(assign.target()::equals)) {
                line(definition(assign) + ";");
            } else {
                statement(stmt);
            }
        }
    }

    private void mark(Stmt stmt) {
        String place = stmt.origin().position().toString();
        if (showsLines()
                && !place.equals(lastPlace)
                && !(stmt instanceof Stmt.Block)
                && !(stmt instanceof Stmt.Section)) {
            // A file's name could end the comment, or hold an escape.
            line("// " + place.replaceAll("[^\\w.:-]", "_"));
            lastPlace = place;
        }
    }

    /** Declares the variables that start at this statement. */
    protected final void declare(Stmt stmt, Collection<Variable> except) {
        for (Variable variable : declarations.before(stmt)) {
            if (!except.contains(variable)) {
                line(definition(new Stmt.Assign(stmt.origin(), variable, Exprs.zero(variable.type()))) + ";");
            }
        }
    }

    private void declare(Stmt stmt) {
        declare(stmt, stmt instanceof Stmt.Assign ? List.of() : Stmts.targets(stmt));
    }

    /** The start of a line that gives one of the statement's results to its variable. */
    protected final String into(Stmt stmt, @Nullable Variable target) {
        if (target == null) {
            return "";
        }
        String type = declarations.before(stmt).contains(target) ? typeName(target) + " " : "";
        return type + expressions.variable(target) + " = ";
    }

    private void statement(Stmt stmt) {
        declare(stmt);
        switch (stmt) {
            case Stmt.Assign assign -> line(assignment(assign) + ";");
            case Stmt.Return exit -> line("return " + expressions.write(exit.value()) + ";");
            case Stmt.If branch -> branch("if", branch);
            case Stmt.Loop loop -> loop(loop, "");
            default -> other(stmt);
        }
    }

    private void branch(String keyword, Stmt.If branch) {
        line(keyword + " (" + expressions.write(branch.condition()) + ") {");
        indented(branch.then());
        List<Stmt> otherwise = branch.otherwise();
        if (otherwise.size() == 1
                && otherwise.getFirst() instanceof Stmt.If next
                && declarations.before(next).isEmpty()) {
            branch("} else if", next);
            return;
        }
        if (!otherwise.isEmpty()) {
            line("} else {");
            indented(otherwise);
        }
        line("}");
    }

    private boolean isCounter(Stmt stmt, Stmt.Loop loop) {
        return stmt instanceof Stmt.Assign start
                && declarations.before(stmt).equals(List.of(start.target()))
                && declarations.endsWith(start.target(), loop)
                && step(loop)
                        .filter(step -> step.target().equals(start.target()))
                        .isPresent();
    }

    /** The last statement, if it can stand in a {@code for}'s heading. */
    private Optional<Stmt.Assign> step(Stmt.Loop loop) {
        Set<Variable> inside = loop.body().stream()
                .flatMap(stmt -> declarations.before(stmt).stream())
                .collect(Collectors.toSet());
        return !loop.body().isEmpty()
                        && loop.body().getLast() instanceof Stmt.Assign last
                        && Declarations.mentionedBy(last).noneMatch(inside::contains)
                ? Optional.of(last)
                : Optional.empty();
    }

    private void loop(Stmt.Loop loop, String start) {
        Text condition = expressions.write(loop.condition());
        Optional<Stmt.Assign> step = step(loop).filter(_ -> !start.isEmpty());
        boolean jumpedTo =
                Stmts.walk(loop.body(), Stmt.Loop.class).anyMatch(inner -> Flow.exits(inner.body(), loop.label()));
        loops.push(loop.label());
        loop(
                loop,
                step.map(last -> "for (" + start + "; " + condition + "; " + assignment(last) + ")")
                        .orElse("while (" + condition + ")"),
                loop.body().subList(0, loop.body().size() - (step.isPresent() ? 1 : 0)),
                jumpedTo);
        loops.pop();
    }

    private String definition(Stmt.Assign assign) {
        return typeName(assign.target()) + " " + expressions.variable(assign.target()) + " = "
                + expressions.write(assign.value());
    }

    private String assignment(Stmt.Assign assign) {
        Text target = expressions.variable(assign.target());
        if (assign.value() instanceof Expr.Apply apply
                && apply.op() == Op.ADD_EXACT
                && apply.first().equals(assign.target().read())) {
            return apply.second().equals(Exprs.integer(apply.type(), 1))
                    ? target + "++"
                    : target + " += " + expressions.write(apply.second());
        }
        return target + " = " + expressions.write(assign.value());
    }
}
