package dev.weft.benchmarks.wide;

import dev.weft.DeviceInfo;
import dev.weft.benchmarks.Contender;
import dev.weft.benchmarks.Cuda;
import dev.weft.benchmarks.Options;
import dev.weft.benchmarks.Output;
import dev.weft.benchmarks.Race;
import dev.weft.benchmarks.Resources;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CUDA twins, built with each kind of arithmetic for each block size. */
final class Twins {
    static final String STRICT = "nvcc -fmad=false";
    static final String DEFAULT = "nvcc";
    static final String FAST = "nvcc --use_fast_math";

    private static final List<String> COMMANDS = List.of(STRICT, DEFAULT, FAST);
    private static final List<Integer> BLOCKS = List.of(128, 256, 512);
    private static final int TRIAL_ROUNDS = 3;
    private static final double SECONDS_PER_TRIAL = 0.002;

    private record Build(String command, int block) {
        byte[] compile(String source) {
            Stream<String> flags = Stream.of(command.split(" ", -1)).skip(1);
            return Cuda.cubin(
                    "wide.cu",
                    source,
                    Stream.concat(flags, Stream.of("-DBLOCK=" + block)).toArray(String[]::new));
        }
    }

    private final Cuda cuda;
    private final Map<Build, MemorySegment> modules = new HashMap<>();

    Twins(DeviceInfo device, List<Member> members) {
        cuda = new Cuda(device);
        String source = members.stream()
                .map(member -> Resources.text("wide/" + Options.spell(member.family) + ".cu"))
                .distinct()
                .collect(Collectors.joining("\n", Resources.text("wide/common.cuh"), ""));
        COMMANDS.stream()
                .flatMap(command -> BLOCKS.stream().map(block -> new Build(command, block)))
                .toList()
                .parallelStream()
                .collect(Collectors.toMap(build -> build, build -> build.compile(source)))
                .forEach((build, cubin) -> modules.put(build, cuda.load(cubin)));
    }

    /** For each kind of arithmetic, the twin at every block size. They share the case's arrays, until {@link #release}. */
    List<List<Contender>> enter(Member member, Case problem) {
        List<Object> arguments = new ArrayList<>();
        List<Output> outputs = new ArrayList<>();
        for (Object argument : problem.arguments) {
            arguments.add(argument instanceof Buffer buffer ? place(buffer, outputs) : argument);
        }
        arguments.addAll(problem.lengths);
        Function<Build, Contender> twin = build -> {
            MemorySegment module = Objects.requireNonNull(modules.get(build));
            Grid grid = problem.grid;
            Runnable launch =
                    cuda.launch(module, member.kernel(), grid.blocks(build.block), grid.block(build.block), arguments);
            Contender contender = cuda.contender(build.command, launch, outputs);
            return build.command.equals(STRICT) ? contender : contender.loosely();
        };
        return COMMANDS.stream()
                .map(command -> BLOCKS.stream()
                        .map(block -> twin.apply(new Build(command, block)))
                        .toList())
                .toList();
    }

    private MemorySegment place(Buffer buffer, List<Output> outputs) {
        if (!buffer.output()) {
            return cuda.upload(buffer.host());
        }
        MemorySegment array = cuda.allocateBytes(buffer.host().byteSize());
        outputs.add(cuda.output(array));
        outputs.getLast().clear().run();
        return array;
    }

    static Contender fastest(List<Contender> candidates) {
        double[][] seconds = Race.time(candidates, TRIAL_ROUNDS, SECONDS_PER_TRIAL);
        return candidates.get(IntStream.range(0, seconds.length)
                .boxed()
                .min(Comparator.comparingDouble(i -> Race.median(seconds[i])))
                .orElseThrow());
    }

    void release() {
        cuda.freeArrays();
    }
}
