package dev.weft.processor.gpu;

/**
 * Where the passes for a GPU stop paying. Sizes are in expressions.
 *
 * @param vectorizedSize of a kernel that is vectorised, each of which is compiled once for each of a thread's items
 * @param interleavedItems that a thread is given
 * @param interleavedSize of a kernel that is interleaved. A longer one waits for arithmetic, not memory
 * @param interleavedStores in one. An item that stores more keeps memory busy by itself, and holding it all takes registers
 * @param interleavedDoubles operations on {@code double} in one: enough for a seven-point stencil with a weight on each point
 * @param batchIterations in a batch of either kind
 * @param loadBatchSize of the body of a loop whose loads are batched. Iterations past the end are wasted, which only a loop
 *     that waits for memory can afford
 * @param arithmeticBatchSize of the body of a loop whose arithmetic is speculated
 * @param speculatedSize of its kernel. That is built for 64 registers, which a long one might overflow
 * @param priceOfAMiss what a warp pays for running a batch again, where it earns 1 for any other. In debt it gives up on
 *     batches, so data that is full of zeros costs little more than it would have
 * @param splitLength of a private array that becomes registers, where no optimiser of the driver's would see to that
 * @param unrolledSize of a loop that is unrolled for such an array
 * @param inlinedSize of all the routines that are copied into one function. Those that follow are called
 */
public record GpuCosts(
        int vectorizedSize,
        int interleavedItems,
        int interleavedSize,
        int interleavedStores,
        int interleavedDoubles,
        int batchIterations,
        int loadBatchSize,
        int arithmeticBatchSize,
        int speculatedSize,
        int priceOfAMiss,
        int splitLength,
        int unrolledSize,
        int inlinedSize) {
    /** Four items were the best of 2, 4 and 8 for a stencil, and eight iterations of 4 to 16 for sparse rows and for forces. */
    public static final GpuCosts H100 = new GpuCosts(600, 4, 300, 2, 16, 8, 80, 200, 1000, 4, 128, 4000, 20_000);
}
