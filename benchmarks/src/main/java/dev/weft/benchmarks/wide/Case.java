package dev.weft.benchmarks.wide;

import dev.weft.benchmarks.Contender;
import dev.weft.benchmarks.Expected;
import dev.weft.benchmarks.Output;
import dev.weft.benchmarks.Parallel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One launch of a kernel: its arguments, and the same computation in plain Java. */
public final class Case {
    final Grid grid;

    /** {@link Buffer}s and numbers. */
    final List<Object> arguments;

    /** A twin takes the kernel's arguments, then the grid's extents, then any other lengths that it needs. */
    final List<Integer> lengths;

    private Runnable java = () -> {
        throw new IllegalStateException("The case has no plain Java");
    };
    private double tolerance;
    private double looseTolerance;
    private double outliers;

    public Case(Grid grid, Object... arguments) {
        this.grid = grid;
        this.arguments = List.of(arguments);
        lengths = new ArrayList<>(grid.extents());
    }

    public Case twinAlsoTakes(Integer... more) {
        lengths.addAll(List.of(more));
        return this;
    }

    /** For results that depend on the order of a sum, or on whose transcendental functions are used. */
    public Case within(double fractionOfLargest) {
        tolerance = fractionOfLargest;
        return this;
    }

    /** For fused or fast arithmetic alone, where it needs more than is usual. */
    public Case looselyWithin(double fractionOfLargest) {
        looseTolerance = fractionOfLargest;
        return this;
    }

    /** For a kernel in which a rounding can tip a result to another integer. */
    public Case withOutliers(double fraction) {
        outliers = fraction;
        return this;
    }

    /** A parallel loop that fills the outputs' Java arrays. */
    public Case inJava(int length, Parallel.Run run) {
        java = () -> Parallel.loop(length, run);
        return this;
    }

    /** The same, for a body that is long enough to hide a call. */
    public Case inJava(int length, IntConsumer body) {
        return inJava(length, (from, to) -> IntStream.range(from, to).forEach(body));
    }

    /** Runs the plain Java, and keeps a copy of its results. */
    Expected expected() {
        Contender loop = javaLoop();
        loop.outputs().forEach(output -> output.clear().run());
        loop.secondsPerLaunch(1);
        List<Expected.Values> values = outputs()
                .map(buffer ->
                        new Expected.Values(buffer.element(), room(buffer).copyFrom(buffer.host())))
                .toList();
        return new Expected(values, tolerance, looseTolerance, outliers);
    }

    Contender javaLoop() {
        Output[] outputs = outputs()
                .map(buffer -> new Output(() -> buffer.host().fill((byte) 0), buffer::host))
                .toArray(Output[]::new);
        return Contender.of("Java loop", java, () -> {}, outputs);
    }

    static MemorySegment room(Buffer buffer) {
        return Arena.ofAuto().allocate(buffer.host().byteSize(), Long.BYTES);
    }

    private Stream<Buffer> outputs() {
        return arguments.stream()
                .filter(Buffer.class::isInstance)
                .map(Buffer.class::cast)
                .filter(Buffer::output);
    }
}
