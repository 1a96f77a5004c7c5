package dev.weft.processor.tile;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.model.Primitive;
import java.util.List;
import java.util.Optional;

/** One way to run tiles. */
public interface Route {
    /** Its constant in {@code dev.weft.TileRoute}. */
    String name();

    /** Tells its generated class and files from the other routes'. */
    String stem();

    /** Whether it has code for the target of this id. */
    boolean isFor(String target);

    /** Why it cannot run a kernel, in words that follow "the kernel". */
    Optional<String> objection(KernelIr kernel);

    /** The kernel as its items run it, with the size of their group. */
    KernelIr expand(KernelIr kernel);

    /** What all matrix units ask. */
    static Optional<String> needsNarrowProducts(KernelIr kernel) {
        List<Stmt.Tile> products = TileUse.all(kernel.body(), TileOp.MMA);
        if (products.isEmpty()) {
            return Optional.of("does not call mma");
        }
        return products.stream()
                .filter(product -> product.tile(1).type().primitive() == Primitive.FLOAT)
                .findFirst()
                .map(product ->
                        "multiplies tiles of floats at " + product.origin().position());
    }
}
