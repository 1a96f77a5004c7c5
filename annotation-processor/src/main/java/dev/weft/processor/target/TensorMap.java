package dev.weft.processor.target;

import dev.weft.processor.ir.Instruction;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives the address of a tensor map that the back end makes, and then the form that it has at this launch.
 *
 * @param description the arguments of {@code KernelDescription.tensorMap}
 */
public record TensorMap(List<Integer> description) implements Instruction {
    public static final int BYTES = 128;
    public static final int ALIGNMENT = 64;

    /** The forms, besides none. */
    public static final int DENSE_ROWS = 1;

    public static final int DENSE_COLUMNS = 2;

    /** In the order of their parameter. */
    public static List<TensorMap> allIn(List<Stmt> body) {
        return Stmts.walk(body, Stmt.Intrinsic.class)
                .flatMap(each -> each.instruction() instanceof TensorMap map ? Stream.of(map) : Stream.empty())
                .distinct()
                .toList();
    }
}
