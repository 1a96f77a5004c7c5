package dev.weft.benchmarks;

/**
 * How large the inputs are. Both numbers are multiples of every tile.
 *
 * @param streamSide the square root of the number of floats in the kernels that memory limits
 * @param matmulSide the side of the matrices that are multiplied
 */
record Sizes(int streamSide, int matmulSide) {
    static final Sizes LARGE = new Sizes(16_384, 4096);
    static final Sizes SMALL = new Sizes(4096, 512);

    int floats() {
        return streamSide * streamSide;
    }
}
