package dev.weft.processor.analysis;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where to declare each variable: just before its first mention, in the innermost list that holds all of them. */
public final class Declarations {
    private final Map<Variable, Integer> mentions = new HashMap<>();
    private final IdentityHashMap<Stmt, List<Variable>> before = new IdentityHashMap<>();
    private final Map<Variable, Stmt> last = new HashMap<>();
    private final Function<Stmt, List<List<Stmt>>> bodies;

    /** For one function: sections are functions of their own. Only variables that pass the test are declared. */
    public Declarations(List<Stmt> body, Predicate<Variable> isLocal) {
        bodies = stmt -> stmt instanceof Stmt.Section ? List.of() : Stmts.bodies(stmt);
        count(body, isLocal);
        place(body);
    }

    public List<Variable> before(Stmt stmt) {
        return before.getOrDefault(stmt, List.of());
    }

    /** The variables that start inside the statements, and so carry no value into or out of them. */
    public Set<Variable> within(List<Stmt> body) {
        return Stmts.walk(body).flatMap(stmt -> before(stmt).stream()).collect(Collectors.toSet());
    }

    /** The others that they assign. */
    public Set<Variable> carriedBy(List<Stmt> body) {
        Set<Variable> carried = Stmts.assigned(body);
        carried.removeAll(within(body));
        return carried;
    }

    /** Whether nothing after this statement, which is in the variable's own list, mentions it. */
    public boolean endsWith(Variable variable, Stmt stmt) {
        return Stmts.same(last.get(variable), stmt);
    }

    public static Stream<Variable> mentionedBy(Stmt stmt) {
        return Stream.concat(Stmts.targets(stmt).stream(), Stmts.reads(stmt));
    }

    private static void visitMentions(Stmt stmt, Consumer<Variable> visitor) {
        Stmts.targets(stmt).forEach(visitor);
        Stmts.visitReads(stmt, visitor);
    }

    private void count(List<Stmt> body, Predicate<Variable> isLocal) {
        for (Stmt stmt : body) {
            visitMentions(stmt, variable -> {
                if (!variable.isParameter() && isLocal.test(variable)) {
                    mentions.merge(variable, 1, Integer::sum);
                }
            });
            bodies.apply(stmt).forEach(inner -> count(inner, isLocal));
        }
    }

    /** Returns how often the list mentions each variable that is also mentioned outside it. */
    private Map<Variable, Integer> place(List<Stmt> body) {
        Map<Variable, Integer> seen = new LinkedHashMap<>();
        Map<Variable, Stmt> first = new HashMap<>();
        for (Stmt stmt : body) {
            BiConsumer<Variable, Integer> mention = (variable, times) -> {
                seen.merge(variable, times, Integer::sum);
                first.putIfAbsent(variable, stmt);
                last.put(variable, stmt);
            };
            visitMentions(stmt, variable -> {
                if (mentions.containsKey(variable)) {
                    mention.accept(variable, 1);
                }
            });
            bodies.apply(stmt).forEach(inner -> place(inner).forEach(mention));
        }
        Map<Variable, Integer> shared = new LinkedHashMap<>();
        seen.forEach((variable, times) -> {
            if (times.equals(mentions.get(variable))) {
                before.computeIfAbsent(first.get(variable), _ -> new ArrayList<>())
                        .add(variable);
            } else {
                shared.put(variable, times);
            }
        });
        return shared;
    }
}
