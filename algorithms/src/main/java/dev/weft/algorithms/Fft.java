package dev.weft.algorithms;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.NumView;
import dev.weft.Real;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.fft.Form;
import dev.weft.algorithms.internal.fft.Plan;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Discrete Fourier transforms of given lengths, with the tables that they need on one device. Signs and scaling are NumPy's.
 *
 * <p>A complex view has a last axis of extent 2, for the real and imaginary parts. The axes just before that are transformed,
 * and any others are a batch. Views may be permuted or strided, and may overlap. Queues and refusals are as for {@link
 * Algorithms}; no transform waits. Threads and queues may share a plan.
 *
 * @param <R> the precision
 */
public final class Fft<R extends Real<R>> implements AutoCloseable {
    private static final int MOST_DIMENSIONS = 3;

    private final Plan<R> plan;

    private Fft(Plan<R> plan) {
        this.plan = plan;
    }

    /**
     * Plans transforms of one to three dimensions. This copies tables to the device, so it cannot be recorded in a graph.
     *
     * @param like any number of the precision, such as an array's {@code zero()}
     * @param lengths the signal's extent along each axis that is transformed
     */
    public static <R extends Real<R>> Fft<R> plan(Device device, R like, long... lengths) {
        List<Long> all = LongStream.of(lengths).boxed().toList();
        if (all.isEmpty() || all.size() > MOST_DIMENSIONS || Collections.min(all) < 1) {
            throw new IllegalArgumentException(
                    "plan: the lengths are " + all + ", but must be one to three positive numbers.");
        }
        return new Fft<>(new Plan<>(device, like, all));
    }

    /** Sets {@code out} to the spectrum of {@code in}. Both are complex, and of one shape. */
    public void forward(NumView<R> in, NumView<R> out) {
        forward(in.array().device().defaultQueue(), in, out);
    }

    /** Sets {@code out} to the spectrum of {@code in}. Both are complex, and of one shape. Runs on the given queue. */
    public void forward(CommandQueue queue, NumView<R> in, NumView<R> out) {
        plan.run(new Arguments("forward", queue), in, Form.COMPLEX, out, Form.COMPLEX, false);
    }

    /** Undoes {@code forward}, so it divides by the number of points. */
    public void inverse(NumView<R> in, NumView<R> out) {
        inverse(in.array().device().defaultQueue(), in, out);
    }

    /** Undoes {@code forward}, so it divides by the number of points. Runs on the given queue. */
    public void inverse(CommandQueue queue, NumView<R> in, NumView<R> out) {
        plan.run(new Arguments("inverse", queue), in, Form.COMPLEX, out, Form.COMPLEX, true);
    }

    /**
     * Sets {@code out} to the spectrum of the real {@code in}. Along the last axis, of length {@code n}, only the
     * first {@code n / 2 + 1} frequencies are stored.
     */
    public void forwardReal(NumView<R> in, NumView<R> out) {
        forwardReal(in.array().device().defaultQueue(), in, out);
    }

    /**
     * Sets {@code out} to the spectrum of the real {@code in}. Along the last axis, of length {@code n}, only the
     * first {@code n / 2 + 1} frequencies are stored. Runs on the given queue.
     */
    public void forwardReal(CommandQueue queue, NumView<R> in, NumView<R> out) {
        plan.run(new Arguments("forwardReal", queue), in, Form.REAL, out, Form.HERMITIAN, false);
    }

    /** Undoes {@code forwardReal}. Imaginary parts that no real signal could have given are ignored. */
    public void inverseReal(NumView<R> in, NumView<R> out) {
        inverseReal(in.array().device().defaultQueue(), in, out);
    }

    /**
     * Undoes {@code forwardReal}. Imaginary parts that no real signal could have given are ignored. Runs on the given
     * queue.
     */
    public void inverseReal(CommandQueue queue, NumView<R> in, NumView<R> out) {
        plan.run(new Arguments("inverseReal", queue), in, Form.HERMITIAN, out, Form.REAL, true);
    }

    /** Frees the tables, once the work that uses them has ended. A graph that holds a transform cannot be replayed after. */
    @Override
    public void close() {
        plan.close();
    }
}
