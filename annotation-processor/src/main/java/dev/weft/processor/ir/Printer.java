package dev.weft.processor.ir;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The IR as text, for the verifier's reports and for people who work on passes. */
public final class Printer {
    private final Names names = new Names(_ -> false);
    private final StringBuilder text = new StringBuilder();

    private Printer() {}

    public static String print(List<Stmt> body) {
        Printer printer = new Printer();
        printer.list(body, "");
        return printer.text.toString();
    }

    private void list(List<Stmt> body, String indent) {
        for (Stmt stmt : body) {
            text.append(indent);
            if (!Stmts.targets(stmt).isEmpty()) {
                text.append(Stmts.targets(stmt).stream()
                        .map(target -> target.type() + " " + names.of(target))
                        .collect(Collectors.joining(", ", "", " = ")));
            }
            text.append(heading(stmt)).append(operands(Stmts.operands(stmt))).append('\n');
            List<List<Stmt>> bodies = Stmts.bodies(stmt);
            for (int i = 0; i < bodies.size(); i++) {
                if (i > 0 && !bodies.get(i).isEmpty()) {
                    text.append(indent).append("else\n");
                }
                list(bodies.get(i), indent + "  ");
            }
        }
    }

    private String heading(Stmt stmt) {
        String detail = switch (stmt) {
            case Stmt.Atomic atomic -> " " + atomic.op();
            case Stmt.Collective collective -> " " + collective.scope();
            case Stmt.Fault fault -> " " + fault.site().kind();
            case Stmt.Exit exit -> " " + names.of(exit.label());
            case Stmt.Section section -> " " + section.repeat();
            default -> Flow.label(stmt).map(label -> " " + names.of(label)).orElse("");
        };
        return stmt.getClass().getSimpleName().toLowerCase(Locale.ROOT)
                + detail
                + Stmts.address(stmt).map(at -> " " + names.of(at.memory())).orElse("");
    }

    private String operands(List<Expr> operands) {
        return operands.isEmpty()
                ? ""
                : operands.stream().map(this::expression).collect(Collectors.joining(", ", "(", ")"));
    }

    private String expression(Expr expr) {
        String head = switch (expr) {
            case Expr.Constant constant ->
                constant.type().isFloating() ? Double.toString(constant.real()) : Long.toString(constant.bits());
            case Expr.Read read -> names.of(read.variable());
            case Expr.Query query -> query.builtin() + (query.builtin().hasAxis() ? "." + query.axis() : "");
            case Expr.Apply apply -> apply.op() + "." + apply.type();
            case Expr.Select _ -> "select";
            case Expr.Load load -> "load " + names.of(load.address().memory());
            case Expr.Call call -> names.of(call.routine());
        };
        return head + operands(expr.operands());
    }
}
