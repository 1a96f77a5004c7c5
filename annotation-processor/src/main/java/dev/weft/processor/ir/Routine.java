package dev.weft.processor.ir;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A function of scalars that has no effects, cannot fault and soon ends. Compared by identity. */
public final class Routine {
    private final String name;
    private final boolean library;
    private final List<Variable> parameters;
    private final List<Stmt> body;
    private final Type result;

    public Routine(String name, boolean library, List<Variable> parameters, List<Stmt> body, Type result) {
        this.name = name;
        this.library = library;
        this.parameters = parameters;
        this.body = body;
        this.result = result;
    }

    public String name() {
        return name;
    }

    /** Whether its statements have no line of the user's to point at. */
    public boolean isLibrary() {
        return library;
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

    /** Whether it takes the launch in place of parameters, to ask where the item is. */
    public boolean asksPosition() {
        return parameters.isEmpty();
    }

    public Routine withBody(List<Stmt> other) {
        return new Routine(name, library, parameters, other, result);
    }

    /** The routines that the statements call, directly or not, each after those that it calls. */
    public static Set<Routine> calledBy(List<Stmt> body) {
        Set<Routine> routines = new LinkedHashSet<>();
        collect(Stmts.expressions(body), routines);
        return routines;
    }

    /** Adds the routines that the expressions call, as {@link #calledBy} orders them. */
    public static void collect(Stream<Expr> expressions, Set<Routine> routines) {
        expressions.forEach(expr -> {
            if (expr instanceof Expr.Call call && !routines.contains(call.routine())) {
                collect(Stmts.expressions(call.routine().body), routines);
                routines.add(call.routine());
            }
        });
    }
}
