package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceInfo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CUB's device-wide algorithms. Their temporary storage is allocated once, outside the timing. */
final class CubPeer implements Peer {
    private final Cuda cuda;

    /** Built when first needed, since that takes nvcc a while. */
    private @Nullable NativeLibrary cub;

    CubPeer(DeviceInfo device) {
        cuda = new Cuda(device);
    }

    @Override
    public List<Contender> enter(Problem problem) {
        return switch (problem) {
            case FloatSum p -> List.of(contender("run_sum", cuda.upload(p.values), p.values.length, 1));
            case PrefixSums p ->
                List.of(contender("run_scan", cuda.upload(p.values), p.values.length, p.values.length));
            case Sorting p ->
                List.of(Sorting.oneAtATime(
                        () -> {}, contender("run_sort", cuda.upload(p.keys), p.keys.length, p.keys.length)));
            case PairSorting p -> {
                MemorySegment[] inputs = {cuda.upload(p.keys), cuda.upload(p.values)};
                int n = p.keys.length;
                yield List.of(Sorting.oneAtATime(
                        () -> {}, contender("run_sort_pairs", inputs, n, cuda.allocate(n), cuda.allocate(n))));
            }
            case SumOfSquares p -> List.of(contender("run_sum_of_squares", cuda.upload(p.values), p.values.length, 1));
            case RunSums p -> {
                MemorySegment[] inputs = {cuda.upload(p.keys), cuda.upload(p.values)};
                int n = p.keys.length;
                yield List.of(contender(
                        "run_reduce_by_key",
                        inputs,
                        n,
                        cuda.allocate(n),
                        cuda.allocate(n),
                        cuda.allocateBytes(Long.BYTES)));
            }
            case Compaction p -> {
                MemorySegment[] inputs = {cuda.upload(p.values)};
                int n = p.values.length;
                yield List.of(contender("run_compact", inputs, n, cuda.allocate(n), cuda.allocateBytes(Long.BYTES)));
            }
            default -> List.of();
        };
    }

    private Contender contender(String function, MemorySegment in, int length, int outputLength) {
        return contender(function, new MemorySegment[] {in}, length, cuda.allocate(outputLength));
    }

    /** Each function takes its storage and the size of that, its inputs, its outputs, and the length. */
    private Contender contender(String function, MemorySegment[] inputs, int length, MemorySegment... outputs) {
        if (cub == null) {
            cub = Cuda.build("cub.cu");
        }
        MemorySegment bytes = Arena.ofAuto().allocate(JAVA_LONG);
        List<Object> arguments = new ArrayList<>(List.of(MemorySegment.NULL, bytes));
        arguments.addAll(List.of(inputs));
        arguments.addAll(List.of(outputs));
        arguments.add(length);
        cub.call(function, arguments.toArray());
        arguments.set(0, cuda.allocateBytes(bytes.get(JAVA_LONG, 0)));
        return cuda.contender("CUB", cub.function(function, arguments.toArray()), outputs);
    }

    @Override
    public void release() {
        cuda.freeArrays();
    }
}
