package dev.weft.processor.ir;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A function of scalars that cannot fault and soon ends. Compared by identity. Only legalisation makes routines that have
 * effects, or that use the launch or a buffer, which printers then pass as well.
 */
public final class Routine {
    private final String name;
    private final Kind kind;
    private final List<Variable> parameters;
    private final List<Stmt> body;
    private final Type result;
    private final boolean readsLaunch;
    private final List<Memory> buffers;

    /** Whose it is. */
    public enum Kind {
        USERS,
        LIBRARY,
        /** The library's, and so seldom called that a driver should not copy it into its callers. */
        COLD
    }

    public Routine(String name, Kind kind, List<Variable> parameters, List<Stmt> body, Type result) {
        this.name = name;
        this.kind = kind;
        this.parameters = parameters;
        this.body = body;
        this.result = result;
        readsLaunch = Stmts.expressions(body).anyMatch(Expr.Query.class::isInstance);
        buffers = Stmts.walk(body).flatMap(Stmts::memories).distinct().toList();
    }

    /** A routine with no body: an operation that only one target has, and that its printer knows. */
    public static Routine intrinsic(String name, Type result, Type... operands) {
        List<Variable> parameters = Stream.of(operands)
                .map(type -> new Variable("operand", type, Variable.Kind.PARAMETER))
                .toList();
        return new Routine(name, Kind.LIBRARY, parameters, List.of(), result);
    }

    public boolean isIntrinsic() {
        return body.isEmpty();
    }

    public Expr call(Expr... operands) {
        return new Expr.Call(this, List.of(operands));
    }

    public String name() {
        return name;
    }

    /** Whether its statements have no line of the user's to point at. */
    public boolean isLibrary() {
        return kind != Kind.USERS;
    }

    public boolean isCold() {
        return kind == Kind.COLD;
    }

    /** Whether it is one of the library's functions of reals. Analyses take a call of one as a single operation. */
    public boolean isOpaque() {
        return isLibrary() && result.isFloating();
    }

    public List<Variable> parameters() {
        return parameters;
    }

    public List<Stmt> body() {
        return body;
    }

    public Type result() {
        return result;
    }

    public boolean readsLaunch() {
        return readsLaunch;
    }

    public List<Memory> buffers() {
        return buffers;
    }

    public Routine withBody(List<Stmt> other) {
        return new Routine(name, kind, parameters, other, result);
    }

    /** The routines that the statements call, directly or not, each after those that it calls. Intrinsics are left out. */
    public static Set<Routine> calledBy(List<Stmt> body) {
        Set<Routine> routines = new LinkedHashSet<>();
        Stmts.visitExpressions(body, expr -> collect(expr, routines));
        return routines;
    }

    /** The statements, followed by those of the routines that they call. It is for searching, not for running. */
    public static List<Stmt> withCallees(List<Stmt> body) {
        return Stream.concat(body.stream(), calledBy(body).stream().flatMap(routine -> routine.body.stream()))
                .toList();
    }

    /** As {@link Stmts#rewriteExpressions}, in the routines that the statements call as well. */
    public static List<Stmt> rewriteThroughCalls(List<Stmt> body, UnaryOperator<Expr> rule) {
        return mapThroughCalls(
                body,
                each -> Stmts.rewriteExpressions(each, expr -> expr instanceof Expr.Call ? expr : rule.apply(expr)));
    }

    /** Applies the pass to the statements, and to the body of each routine that they reach. */
    public static List<Stmt> mapThroughCalls(List<Stmt> body, UnaryOperator<List<Stmt>> pass) {
        Map<Routine, Routine> mapped = new HashMap<>();
        UnaryOperator<List<Stmt>> relinked = each -> pass.apply(
                mapped.isEmpty()
                        ? each
                        : Stmts.rewriteExpressions(
                                each,
                                expr -> expr instanceof Expr.Call(Routine routine, List<Expr> operands)
                                        ? new Expr.Call(mapped.getOrDefault(routine, routine), operands)
                                        : expr));
        for (Routine routine : calledBy(body)) {
            List<Stmt> result = relinked.apply(routine.body);
            if (!result.equals(routine.body)) {
                mapped.put(routine, routine.withBody(result));
            }
        }
        return relinked.apply(body);
    }

    /** Adds the routines that the expressions call, as {@link #calledBy} orders them. */
    public static void collect(Stream<Expr> expressions, Set<Routine> routines) {
        expressions.forEach(expr -> collect(expr, routines));
    }

    private static void collect(Expr expr, Set<Routine> routines) {
        if (expr instanceof Expr.Call call && !call.routine().isIntrinsic() && !routines.contains(call.routine())) {
            Stmts.visitExpressions(call.routine().body, inner -> collect(inner, routines));
            routines.add(call.routine());
        }
    }
}
