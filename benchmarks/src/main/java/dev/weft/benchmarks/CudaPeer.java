package dev.weft.benchmarks;

import dev.weft.DeviceInfo;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;

/** The same kernels in CUDA, built to round as Java does. Those that time its functions have its default flags. */
final class CudaPeer implements Peer {
    private final Cuda cuda;
    private final NativeLibrary kernels;
    private final NativeLibrary functions;

    CudaPeer(DeviceInfo device) {
        cuda = new Cuda(device);
        kernels = Cuda.build("kernels.cu", "-fmad=false", "-prec-div=true", "-prec-sqrt=true", "-ftz=false");
        functions = Cuda.build("functions.cu");
    }

    @Override
    public List<Contender> enter(Problem problem) {
        return switch (problem) {
            case Streaming p -> {
                MemorySegment a = cuda.allocate(p.n);
                String name = "run_" + p.operation.name().toLowerCase(Locale.ROOT);
                yield contender(
                        kernels.function(name, p.n, Streaming.FACTOR, cuda.upload(p.b), cuda.upload(p.c), a), a);
            }
            case Stencil p -> {
                MemorySegment out = cuda.allocate(p.grid.length);
                yield contender(kernels.function("run_stencil", p.n, cuda.upload(p.grid), out), out);
            }
            case NBody p -> {
                MemorySegment out = cuda.allocate(3 * p.n);
                yield contender(kernels.function("run_n_body", p.n, cuda.upload(p.bodies), out), out);
            }
            case BlackScholes p -> {
                MemorySegment calls = cuda.allocate(p.n);
                MemorySegment puts = cuda.allocate(p.n);
                Object[] arguments = {p.n, cuda.upload(p.spot), cuda.upload(p.strike), cuda.upload(p.years), calls, puts
                };
                yield contender(kernels.function("run_black_scholes", arguments), calls, puts);
            }
            case SparseProduct p -> {
                MemorySegment y = cuda.allocate(p.rows);
                Object[] arguments = {
                    p.rows, cuda.upload(p.rowStarts), cuda.upload(p.columns), cuda.upload(p.values), cuda.upload(p.x), y
                };
                yield contender(kernels.function("run_sparse_product", arguments), y);
            }
            case Histogram p -> {
                MemorySegment counts = cuda.allocate(Histogram.BINS);
                Object[] arguments = {p.groups, p.values.length, cuda.upload(p.values), counts};
                yield contender(kernels.function("run_histogram", arguments), counts);
            }
            case FunctionLoop p -> {
                MemorySegment sums = cuda.allocate(p.starts.length);
                String name = (p.wide ? "run_double_" : "run_float_")
                        + p.function.name().toLowerCase(Locale.ROOT);
                Object[] arguments = {p.starts.length, FunctionLoop.EXPONENT, cuda.upload(p.starts), sums};
                yield contender(functions.function(name, arguments), sums);
            }
            default -> List.of();
        };
    }

    private List<Contender> contender(Runnable launch, MemorySegment... outputs) {
        return List.of(cuda.contender("CUDA", launch, outputs));
    }

    @Override
    public void release() {
        cuda.freeArrays();
    }
}
