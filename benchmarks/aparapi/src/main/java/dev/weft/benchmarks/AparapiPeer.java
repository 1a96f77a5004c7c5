package dev.weft.benchmarks;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.OpenCLDevice;
import dev.weft.DeviceInfo;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aparapi, on Weft's OpenCL device. It builds with the driver's defaults, which fuse and approximate. */
final class AparapiPeer implements Peer {
    static final int GROUP = 256;

    private final OpenCLDevice device;
    private final List<Kernel> kernels = new ArrayList<>();

    AparapiPeer(DeviceInfo info) {
        device = named(info.name());
    }

    static OpenCLDevice named(String name) {
        return OpenCLDevice.listDevices(null).stream()
                .filter(device -> device.getName().strip().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Aparapi has no device named " + name));
    }

    @Override
    public List<Contender> enter(Problem problem) {
        return switch (problem) {
            case Streaming p -> {
                float[] a = new float[p.n];
                AparapiKernel kernel = switch (p.operation) {
                    case COPY -> new AparapiKernels.Copy(p.b, a);
                    case SCALE -> new AparapiKernels.Scale(Streaming.FACTOR, p.b, a);
                    case ADD -> new AparapiKernels.Add(p.b, p.c, a);
                    case TRIAD -> new AparapiKernels.Triad(Streaming.FACTOR, p.b, p.c, a);
                };
                yield contender(kernel, device.createRange(p.n, GROUP), a);
            }
            case Stencil p -> {
                float[] out = new float[p.grid.length];
                yield contender(new AparapiKernels.Mean(p.n, p.grid, out), device.createRange2D(p.n, p.n, 64, 4), out);
            }
            case NBody p -> {
                float[] out = new float[3 * p.n];
                yield contender(new AparapiKernels.Accelerate(p.n, p.bodies, out), device.createRange(p.n, GROUP), out);
            }
            case BlackScholes p -> {
                float[] calls = new float[p.n];
                float[] puts = new float[p.n];
                var kernel = new AparapiKernels.Price(p.spot, p.strike, p.years, calls, puts);
                yield contender(kernel, device.createRange(p.n, GROUP), calls, puts);
            }
            case SparseProduct p -> {
                float[] y = new float[p.rows];
                var kernel = new AparapiKernels.Multiply(p.rowStarts, p.columns, p.values, p.x, y);
                yield contender(kernel, device.createRange(p.rows, GROUP), y);
            }
            case Histogram p -> {
                int[] counts = new int[Histogram.BINS];
                var kernel = new AparapiKernels.Count(p.values, counts);
                Range range = device.createRange(p.groups * Histogram.BINS, Histogram.BINS);
                yield contender(kernel, range, List.of(output(kernel, counts)));
            }
            case Transpose p -> {
                float[] out = new float[p.matrix.length];
                int rows = p.n / Transpose.TILE * Transpose.ROWS_AT_ONCE;
                Range range = device.createRange2D(p.n, rows, Transpose.TILE, Transpose.ROWS_AT_ONCE);
                yield contender(new AparapiKernels.Turn(p.n, p.matrix, out), range, out);
            }
            default -> List.of();
        };
    }

    private List<Contender> contender(AparapiKernel kernel, Range range, float[]... outputs) {
        return contender(
                kernel,
                range,
                Arrays.stream(outputs).map(array -> output(kernel, array)).toList());
    }

    private List<Contender> contender(AparapiKernel kernel, Range range, List<Output> outputs) {
        kernels.add(kernel);
        kernel.launch(range, 1); // which uploads the inputs
        return List.of(
                new Contender("Aparapi", true, times -> Duel.seconds(() -> kernel.launch(range, times)), outputs));
    }

    private static Output output(Kernel kernel, float[] array) {
        Runnable clear = () -> {
            Arrays.fill(array, 0);
            kernel.put(array);
        };
        return new Output(clear, () -> {
            kernel.get(array);
            return MemorySegment.ofArray(array);
        });
    }

    private static Output output(Kernel kernel, int[] array) {
        Runnable clear = () -> {
            Arrays.fill(array, 0);
            kernel.put(array);
        };
        return new Output(clear, () -> {
            kernel.get(array);
            return MemorySegment.ofArray(array);
        });
    }

    @Override
    public void release() {
        kernels.forEach(Kernel::dispose);
        kernels.clear();
    }
}
