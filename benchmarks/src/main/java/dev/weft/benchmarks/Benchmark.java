package dev.weft.benchmarks;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The benchmarks, as the command line names them. */
enum Benchmark {
    COPY,
    SCALE,
    ADD,
    TRIAD,
    CACHED_TRIAD,
    STENCIL,
    N_BODY,
    BLACK_SCHOLES,
    SPARSE,
    HISTOGRAM,
    TRANSPOSE,
    SUM,
    MATMUL,
    EDITS,
    FLOAT_SUM,
    INT_SUM,
    ROW_SUMS,
    COLUMN_SUMS,
    SCAN,
    SORT,
    MATRIX_PRODUCT,
    SORT_PAIRS,
    MAP_REDUCE,
    REDUCE_BY_KEY,
    COMPACT,
    MATVEC,
    MATRIX_SHAPES,
    FFT,
    SMALL_CALLS,
    TILE_MATMUL,
    MMA_SYNC,
    MODEL_SHAPES,
    FUSED_GELU,
    ATTENTION,
    FOUR_BIT,
    DISTANCES,
    WINDOW_ATTENTION,
    OCEAN,
    LLAMA_DECODING,
    LLAMA_PROMPT,
    FLOAT_SIN,
    FLOAT_COS,
    FLOAT_EXP,
    FLOAT_LOG,
    FLOAT_POW,
    FLOAT_TANH,
    FLOAT_ERF,
    DOUBLE_SIN,
    DOUBLE_COS,
    DOUBLE_EXP,
    DOUBLE_LOG,
    DOUBLE_POW,
    DOUBLE_TANH,
    DOUBLE_ERF;

    static Set<Benchmark> ofTiles() {
        return EnumSet.range(TILE_MATMUL, WINDOW_ATTENTION);
    }

    List<Problem> problems(Sizes sizes) {
        return switch (this) {
            case EDITS ->
                Edits.of(
                        (SparseProduct) SPARSE.problem(sizes),
                        (Histogram) HISTOGRAM.problem(sizes),
                        (NBody) N_BODY.problem(sizes),
                        sizes.pick(128, 4096, 8192));
            case MATRIX_SHAPES -> ShapedProduct.all(sizes);
            case FFT -> FourierTransform.all(sizes);
            case SMALL_CALLS -> SmallCall.all(sizes);
            case TILE_MATMUL -> TileProduct.squares(sizes, /* forcesMmaSync= */ false);
            case MMA_SYNC -> TileProduct.squares(sizes, /* forcesMmaSync= */ true);
            case MODEL_SHAPES -> ModelProduct.all(sizes);
            case FUSED_GELU -> FusedLayer.all(sizes);
            case FOUR_BIT -> FourBitProduct.all(sizes);
            case OCEAN -> {
                int side = sizes.pick(6, 64, 256);
                yield List.of(new OceanStep(side, /* wide= */ false), new OceanStep(side, /* wide= */ true));
            }
            default -> List.of(problem(sizes));
        };
    }

    private Problem problem(Sizes sizes) {
        int elements = sizes.pick(1 << 14, 1 << 26, 1 << 28);
        int side = sizes.pick(128, 4096, 16_384);
        int library = sizes.pick(1 << 14, 1 << 24, 1 << 28);
        return switch (this) {
            case COPY -> new Streaming("copy", Streaming.Operation.COPY, elements);
            case SCALE -> new Streaming("scale", Streaming.Operation.SCALE, elements);
            case ADD -> new Streaming("add", Streaming.Operation.ADD, elements);
            case TRIAD -> new Streaming("triad", Streaming.Operation.TRIAD, elements);
            case CACHED_TRIAD -> new Streaming("triad in cache", Streaming.Operation.TRIAD, 1 << 20);
            case STENCIL -> new Stencil(side);
            case N_BODY -> new NBody(sizes.pick(256, 1 << 12, 1 << 16));
            case BLACK_SCHOLES -> new BlackScholes(sizes.pick(1 << 10, 1 << 20, 1 << 26));
            case SPARSE -> new SparseProduct(sizes.pick(1 << 10, 1 << 20, 1 << 22));
            case HISTOGRAM -> new Histogram(elements);
            case TRANSPOSE -> new Transpose(side);
            case SUM -> new GroupSum(elements);
            case MATMUL -> new Matmul(sizes.pick(256, 1024, 4096));
            case FLOAT_SUM -> new FloatSum(library);
            case INT_SUM -> new IntSum(library);
            case ROW_SUMS -> new AxisSums(side, 1);
            case COLUMN_SUMS -> new AxisSums(side, 0);
            case SCAN -> new PrefixSums(library);
            case SORT -> new Sorting(library);
            case MATRIX_PRODUCT -> new MatrixProduct(new Matmul(sizes.pick(256, 1024, 4096)));
            case SORT_PAIRS -> new PairSorting(library);
            case MAP_REDUCE -> new SumOfSquares(library);
            case REDUCE_BY_KEY -> new RunSums(library);
            case COMPACT -> new Compaction(library);
            case MATVEC -> new MatrixTimesVector(sizes.pick(128, 4096, 8192));
            case ATTENTION -> WindowAttention.of(sizes, /* slides= */ false);
            case WINDOW_ATTENTION -> WindowAttention.of(sizes, /* slides= */ true);
            case DISTANCES -> new NearestCentre(sizes.pick(150, 1 << 12, 1 << 17), sizes.pick(200, 512, 4096));
            case LLAMA_DECODING -> new LlamaRun(sizes, /* decodes= */ true);
            case LLAMA_PROMPT -> new LlamaRun(sizes, /* decodes= */ false);
            default -> FunctionLoop.named(name(), sizes.pick(1 << 10, 1 << 14, 1 << 22));
        };
    }
}
