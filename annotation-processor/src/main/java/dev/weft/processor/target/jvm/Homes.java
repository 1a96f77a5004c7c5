package dev.weft.processor.target.jvm;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Where generated Java keeps each variable and private array, going by which methods mention it. */
final class Homes {
    private final Map<Object, Set<Integer>> methods = new LinkedHashMap<>();
    private final Map<Object, Set<Integer>> itemLoops = new HashMap<>();
    private int count;

    Homes(List<Stmt> body) {
        visit(body, 0, 0);
    }

    boolean isLocal(Variable variable) {
        return methods.getOrDefault(variable, Set.of()).size() <= 1;
    }

    /** Whether it lives across a barrier, so that each item needs a copy. */
    boolean isPerItem(Object variableOrMemory) {
        return itemLoops.getOrDefault(variableOrMemory, Set.of()).size() > 1;
    }

    /** The variables that need a field, parameters aside. */
    List<Variable> fields() {
        return methods.keySet().stream()
                .filter(Variable.class::isInstance)
                .map(Variable.class::cast)
                .filter(variable -> !variable.isParameter() && !isLocal(variable))
                .toList();
    }

    /** Methods are numbered from 1; an {@code itemLoop} of 0 is none. */
    private void visit(List<Stmt> body, int method, int itemLoop) {
        for (Stmt stmt : body) {
            Stream.concat(
                            Declarations.mentionedBy(stmt).filter(variable -> !variable.isParameter()),
                            Stmts.memories(stmt).filter(memory -> memory.space() == Memory.Space.PRIVATE))
                    .forEach(thing -> {
                        methods.computeIfAbsent(thing, _ -> new HashSet<>()).add(method);
                        if (itemLoop != 0) {
                            itemLoops
                                    .computeIfAbsent(thing, _ -> new HashSet<>())
                                    .add(itemLoop);
                        }
                    });
            if (stmt instanceof Stmt.Section(Origin _, Stmt.Repeat repeat, List<Stmt> inner)) {
                int number = ++count;
                visit(
                        inner,
                        number,
                        repeat == Stmt.Repeat.EACH_ITEM || repeat == Stmt.Repeat.FIRST_ITEM ? number : itemLoop);
            } else {
                Stmts.bodies(stmt).forEach(inner -> visit(inner, method, itemLoop));
            }
        }
    }
}
