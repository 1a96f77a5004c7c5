package dev.weft.processor.pass;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.ArrayList;
import java.util.List;

/** Moves parts of long code into methods of their own: the JIT ignores a method over 8000 bytes, and javac refuses 64 KiB. */
public final class SplitLongMethods {
    /** In IR nodes, which take up to about five bytes each. */
    private static final int LARGEST = 1200;

    private static final int CALL = 8;

    private SplitLongMethods() {}

    public static List<Stmt> apply(List<Stmt> body) {
        List<Stmt> result = body.stream()
                .map(stmt -> Stmts.mapBodies(stmt, SplitLongMethods::apply))
                .toList();
        // Half, so that the two branches of an if fit together.
        while (size(result) > LARGEST / 2 && !isOneCall(result)) {
            result = chunks(result);
        }
        return result;
    }

    private static boolean isOneCall(List<Stmt> body) {
        return body.size() == 1 && body.getFirst() instanceof Stmt.Section;
    }

    private static List<Stmt> chunks(List<Stmt> body) {
        List<Stmt> calls = new ArrayList<>();
        int start = 0;
        int size = 0;
        for (int i = 0; i < body.size(); i++) {
            size += size(List.of(body.get(i)));
            if (i == body.size() - 1 || (i > start && size + size(List.of(body.get(i + 1))) > LARGEST)) {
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
            size += stmt instanceof Stmt.Section
                    ? CALL
                    : 2
                            + Stmts.operands(stmt).stream()
                                    .mapToInt(operand -> (int) operand.walk().count())
                                    .sum()
                            + Stmts.bodies(stmt).stream()
                                    .mapToInt(SplitLongMethods::size)
                                    .sum();
        }
        return size;
    }
}
