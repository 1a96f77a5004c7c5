package dev.weft.processor.cpu;

/**
 * Where the passes for a JIT stop paying. Sizes are in expressions.
 *
 * @param repeatedOperations for each item, to work a value out again after a barrier. More would cost more than a load
 * @param splitLength of a private array that becomes variables, and so the most trips of a loop that is unrolled for it
 * @param unrolledSize of such a loop, which should fit in one method
 * @param methodSize of a method. An expression takes up to about five bytes, and the JIT ignores a method over 8000
 * @param denseSize of a loop that gets a version for dense arrays. The JIT does not vectorise a longer one
 * @param stagedOperations loads and arithmetic in a loop whose stores are staged. The JIT leaves a larger one scalar, and
 *     staging would then cost it a fifth
 * @param stagedItems that are staged at a time: few enough to stay in the nearest cache
 */
public record CpuCosts(
        int repeatedOperations,
        int splitLength,
        int unrolledSize,
        int methodSize,
        int denseSize,
        int stagedOperations,
        int stagedItems) {
    /** For JDK 25. */
    public static final CpuCosts HOTSPOT = new CpuCosts(1, 16, 640, 1200, 200, 10, 1024);
}
