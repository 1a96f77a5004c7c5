package dev.weft.processor.cpu;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;

/**
 * Where the passes for a JIT stop paying. Sizes are in expressions.
 *
 * @param repeatedOperations for each item, to work a value out again after a barrier. More would cost more than a load
 * @param splitLength of a private array that becomes variables, and so the most trips of a loop that is unrolled
 * @param unrolledSize of such a loop, which should fit in one method
 * @param methodSize of a method. An expression takes up to about five bytes, and the JIT ignores a method over 8000
 * @param denseSize of a loop that gets a version for dense arrays. The JIT does not vectorise a longer one
 * @param stagedOperations loads and arithmetic in a loop whose stores are staged. The JIT leaves a larger one scalar, and
 *     staging would then cost it a fifth
 * @param stagedItems that are staged at a time: few enough to stay in the nearest cache
 * @param lockstepSize of a kernel that runs in lanes, with its routines inlined. The JIT would take minutes over a larger one
 * @param unskippedOperations that lanes go through though none is active. Asking costs about as much
 * @param fusedOperations in a batch of iterations that run in lanes
 * @param hoistedLoads that are taken out of a loop that runs in lanes
 */
public record CpuCosts(
        int repeatedOperations,
        int splitLength,
        int unrolledSize,
        int methodSize,
        int denseSize,
        int stagedOperations,
        int stagedItems,
        int lockstepSize,
        int unskippedOperations,
        int fusedOperations,
        int hoistedLoads) {

    /** For JDK 25. */
    public static final CpuCosts HOTSPOT = new CpuCosts(1, 16, 640, 1200, 200, 10, 1024, 12_000, 18, 224, 8);

    private static final int MOST_FUSED = 8;

    static long operations(List<Stmt> body) {
        return Stmts.expressions(body)
                .filter(expr -> !expr.operands().isEmpty())
                .count();
    }

    /** A power of two, since counts of trips tend to be. */
    int fusedIterations(List<Stmt> body) {
        return Integer.highestOneBit(Math.clamp(fusedOperations / Math.max(1, operations(body)), 1, MOST_FUSED));
    }
}
