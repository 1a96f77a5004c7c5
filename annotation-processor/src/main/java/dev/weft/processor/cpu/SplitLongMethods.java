package dev.weft.processor.cpu;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.ArrayList;
import java.util.List;

/** Moves parts of long code into methods of their own: the JIT ignores a method over 8000 bytes, and javac refuses 64 KiB. */
record SplitLongMethods(int largest) {

    private static final int CALL = 8;

    List<Stmt> apply(List<Stmt> body) {
        List<Stmt> result =
                body.stream().map(stmt -> Stmts.mapBodies(stmt, this::apply)).toList();
        // Half, so that the two branches of an if fit together.
        while (size(result) > largest / 2 && !isOneCall(result)) {
            result = chunks(result);
        }
        return result;
    }

    private static boolean isOneCall(List<Stmt> body) {
        return body.size() == 1 && body.getFirst() instanceof Stmt.Section;
    }

    private List<Stmt> chunks(List<Stmt> body) {
        List<Stmt> calls = new ArrayList<>();
        int start = 0;
        int size = 0;
        for (int i = 0; i < body.size(); i++) {
            size += size(List.of(body.get(i)));
            if (i == body.size() - 1 || (i > start && size + size(List.of(body.get(i + 1))) > largest)) {
                calls.add(new Stmt.Section(body.get(start).origin(), Stmt.Repeat.ONCE, body.subList(start, i + 1)));
                start = i + 1;
                size = 0;
            }
        }
        return calls;
    }

    private static int size(List<Stmt> body) {
        int size = 0;
        for (Stmt stmt : body) {
            int own = (int) Stmts.operands(stmt).stream().flatMap(Expr::walk).count();
            size += stmt instanceof Stmt.Section
                    ? CALL
                    : 2
                            + own
                            + Stmts.bodies(stmt).stream()
                                    .mapToInt(SplitLongMethods::size)
                                    .sum();
        }
        return size;
    }
}
