package dev.weft.algorithms.internal.tensor;

import dev.weft.ArrayView;
import dev.weft.BFloat16View3;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeView3;
import dev.weft.FloatView3;
import dev.weft.HalfView3;
import dev.weft.LaunchPlan;
import dev.weft.NumView3;
import dev.weft.Range;
import dev.weft.TileRoute;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Batches of products of halves or bfloat16s. How one is cut up depends on its shape alone, and so does the order of its sums. */
public final class NarrowMultiplier {
    /** About as many groups as a large GPU runs at once. */
    private static final int BUSY_GROUPS = 128;

    /** A shallower part would spend more on its sums than on its products. */
    private static final int LEAST_PART = 512;

    /** In elements. Tensor cores are fed quickly only from lines that start on 16 bytes. */
    private static final int ALIGNMENT = 8;

    /** Rows of groups share their loads if they pair off. From so many, that is worth one that has nothing to store. */
    private static final int LEAST_PADDED = 7;

    private static final Tiling LARGE = Tiling.large(TileRoute.WGMMA);
    private static final Tiling MEDIUM = Tiling.medium(TileRoute.WGMMA);
    private static final Tiling SMALL = Tiling.small(TileRoute.WGMMA);

    private NarrowMultiplier() {}

    public static <F extends FloatLike<F>> void multiply(
            Arguments call, FloatLikeView3<F> a, FloatLikeView3<F> b, FloatLikeView3<F> c) {
        call.array("a", a.array()).array("b", b.array()).array("c", c.array());
        if (a.extent(0) != c.extent(0) || b.extent(0) != c.extent(0)) {
            throw call.refusal("a has " + a.extent(0) + " matrices, b has " + b.extent(0) + " and c has " + c.extent(0)
                    + ", but they must have as many.");
        } else if (a.extent(2) != b.extent(1) || c.extent(1) != a.extent(1) || c.extent(2) != b.extent(2)) {
            throw call.refusal("a is " + shape(a) + ", b is " + shape(b) + " and c is " + shape(c)
                    + ", but they must be m x k, k x n and m x n.");
        } else if (c.size() == 0) {
            return;
        }
        CommandQueue queue = call.queue();
        try (Scratch scratch = new Scratch(queue)) {
            FloatLikeView3<F> left = factor(queue, scratch, a, c);
            FloatLikeView3<F> right = factor(queue, scratch, b, c);
            if (Math.min(c.extent(1), c.extent(2)) > SMALL.rows() && 2 * tiles(MEDIUM, c) > BUSY_GROUPS) {
                whole(queue, left, right, c);
            } else if (c.extent(2) <= SMALL.rows() && c.extent(2) < c.extent(1)) {
                inParts(queue, scratch, transposed(right), transposed(left), transposed(c));
            } else {
                inParts(queue, scratch, left, right, c);
            }
        }
    }

    /** A large tile is two medium ones, and takes about five thirds of the time of one. */
    private static <F extends FloatLike<F>> void whole(
            CommandQueue queue, FloatLikeView3<F> a, FloatLikeView3<F> b, FloatLikeView3<F> c) {
        Device device = queue.device();
        int units = device.info().computeUnits();
        boolean isLarge = 5 * Math.ceilDiv(tiles(LARGE, c), units) <= 3 * Math.ceilDiv(tiles(MEDIUM, c), units);
        if (a instanceof HalfView3 halves && isLarge) {
            Range range = range(Tiling::large, GemmKernels.largeHalvesPlan(device), c);
            GemmKernels.largeHalves(queue, range, halves, (HalfView3) b, (HalfView3) c);
        } else if (a instanceof HalfView3 halves) {
            Range range = range(Tiling::medium, GemmKernels.mediumHalvesPlan(device), c);
            GemmKernels.mediumHalves(queue, range, halves, (HalfView3) b, (HalfView3) c);
        } else if (isLarge) {
            Range range = range(Tiling::large, GemmKernels.largeBFloat16sPlan(device), c);
            GemmKernels.largeBFloat16s(queue, range, (BFloat16View3) a, (BFloat16View3) b, (BFloat16View3) c);
        } else {
            Range range = range(Tiling::medium, GemmKernels.mediumBFloat16sPlan(device), c);
            GemmKernels.mediumBFloat16s(queue, range, (BFloat16View3) a, (BFloat16View3) b, (BFloat16View3) c);
        }
    }

    private static <F extends FloatLike<F>> void inParts(
            CommandQueue queue, Scratch scratch, FloatLikeView3<F> a, FloatLikeView3<F> b, FloatLikeView3<F> c) {
        long depth = Math.max(a.extent(2), 1);
        long wanted = Math.max(BUSY_GROUPS / tiles(SMALL, c), 1);
        long part = DeviceProfile.roundUp(Math.max(Math.ceilDiv(depth, wanted), LEAST_PART), Tiling.SLAB);
        long parts = Math.ceilDiv(depth, part);
        FloatArray all = (FloatArray) scratch.take(new F32(0), parts * c.size());
        FloatView3 sums = all.view(parts * c.extent(0), c.extent(1), c.extent(2));
        Device device = queue.device();
        if (a instanceof HalfView3 halves) {
            Range range = range(Tiling::small, GemmKernels.partsOfHalvesPlan(device), sums);
            GemmKernels.partsOfHalves(queue, range, halves, (HalfView3) b, part, sums);
        } else {
            Range range = range(Tiling::small, GemmKernels.partsOfBFloat16sPlan(device), sums);
            GemmKernels.partsOfBFloat16s(queue, range, (BFloat16View3) a, (BFloat16View3) b, part, sums);
        }
        GemmKernels.addParts(queue, Range.over(c.untyped()), all.view(parts, c.extent(0), c.extent(1), c.extent(2)), c);
    }

    /** The matrices themselves if they can be read quickly, and while {@code c} is written. Otherwise a copy. */
    private static <F extends FloatLike<F>> FloatLikeView3<F> factor(
            CommandQueue queue, Scratch scratch, FloatLikeView3<F> given, FloatLikeView3<F> c) {
        ArrayView view = given.untyped();
        boolean isAligned = (given.array().offset() | view.offset() | view.stride(0)) % ALIGNMENT == 0
                && IntStream.of(1, 2)
                        .anyMatch(dense -> view.stride(dense) == 1
                                && view.stride(3 - dense) > 0
                                && view.stride(3 - dense) % ALIGNMENT == 0);
        if (view.size() == 0 || (isAligned && !Copier.mayOverlap(view, c.untyped()))) {
            return given;
        }
        long pitch = DeviceProfile.roundUp(given.extent(2), ALIGNMENT);
        FloatLikeView3<F> copy = scratch.like(given.array(), given.extent(0) * given.extent(1) * pitch)
                .view(given.extent(0), given.extent(1), pitch)
                .slice(2, 0, given.extent(2), 1);
        Copier.copy(queue, given.array(), Layout.of(view), copy.array(), Layout.of(copy.untyped()));
        return copy;
    }

    private static long tiles(Tiling tiling, NumView3<?> c) {
        return tiling.across(c) * tiling.down(c) * c.extent(0);
    }

    private static Range range(Function<TileRoute, Tiling> tilings, LaunchPlan plan, NumView3<?> c) {
        TileRoute route = plan.tileRoute().orElseThrow();
        Tiling tiling = tilings.apply(route);
        long down = tiling.down(c);
        boolean pads = route == TileRoute.WGMMA && down >= LEAST_PADDED;
        return Range.ofGroups(tiling.across(c), pads ? DeviceProfile.roundUp(down, 2) : down, c.extent(0));
    }

    private static <F extends FloatLike<F>> FloatLikeView3<F> transposed(FloatLikeView3<F> batch) {
        return batch.permuted(0, 2, 1);
    }

    private static String shape(NumView3<?> batch) {
        return batch.extent(1) + " x " + batch.extent(2);
    }
}
