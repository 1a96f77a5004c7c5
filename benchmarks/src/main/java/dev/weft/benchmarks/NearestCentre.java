package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16Tile;
import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatTile;
import dev.weft.FloatView2;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import java.util.List;

/** Each point's squared distance from the nearest centre, as {@code |p|² + |c|² - 2 p·c}. The centres' norms are given. */
record NearestCentre(int pointCount, int centreCount) implements TileProblem {
    static final int SIZE = 128;

    @Kernel
    static void nearest(TileItem it, BFloat16View2 points, BFloat16View2 centres, FloatView2 norms, FloatView2 out) {
        int side = TileShapes.rows(it.route());
        long first = (long) it.groupX() * side;
        int count = (int) centres.extent(0);
        BFloat16Tile own = it.load(points, first, 0, side, SIZE);
        FloatTile least = it.full(side, 1, Float.POSITIVE_INFINITY);
        for (int centre = 0; centre < count; centre += side) {
            FloatTile theirNorms = it.load(norms, 0, centre, 1, side);
            FloatTile distances = it.full(side, side, 0)
                    .mma(own, it.load(centres, centre, 0, side, SIZE).transposed())
                    .zip(theirNorms, (dot, norm) -> Math.fma(-2, dot, norm));
            int left = count - centre;
            if (left < side) {
                distances = distances.map((row, column, x) -> column < left ? x : Float.POSITIVE_INFINITY);
            }
            least = least.zip(distances.reduceRows(Math::min), Math::min);
        }
        // Loaded again, so that the first load is only a factor and takes no registers.
        FloatTile ownNorms =
                it.load(points, first, 0, side, SIZE).toFloat().map(x -> x * x).reduceRows(Float::sum);
        it.store(out, first, 0, least.zip(ownNorms, Float::sum));
    }

    float[] points() {
        return RandomData.roundedToBFloat16(65, pointCount * SIZE, 1);
    }

    float[] centres() {
        return RandomData.roundedToBFloat16(66, centreCount * SIZE, 1);
    }

    float[] norms() {
        float[] centres = centres();
        float[] norms = new float[centreCount];
        for (int i = 0; i < centres.length; i++) {
            norms[i / SIZE] += centres[i] * centres[i];
        }
        return norms;
    }

    @Override
    public Work work() {
        return new Work(2e-12 * pointCount * centreCount * SIZE, "TFLOP/s");
    }

    /** From the differences themselves. The results are floats, so they are held to more than a bfloat16 could give. */
    @Override
    public Expected expected() {
        float[] points = points();
        float[] centres = centres();
        float[] least = new float[pointCount];
        Parallel.loop(pointCount, (from, to) -> {
            for (int point = from; point < to; point++) {
                least[point] = Float.POSITIVE_INFINITY;
                for (int centre = 0; centre < centreCount; centre++) {
                    float sum = 0;
                    for (int i = 0; i < SIZE; i++) {
                        float difference = points[point * SIZE + i] - centres[centre * SIZE + i];
                        sum += difference * difference;
                    }
                    least[point] = Math.min(least[point], sum);
                }
            }
        });
        return Expected.within(1e-4, least);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View2 points = BFloat16Array.of(device, points()).view(pointCount, SIZE);
        BFloat16View2 centres = BFloat16Array.of(device, centres()).view(centreCount, SIZE);
        FloatView2 norms = FloatArray.of(device, norms()).view(1, centreCount);
        FloatView2 out = FloatArray.allocate(device, pointCount).view(pointCount, 1);
        TileRoute route = TileProblem.route(NearestCentreKernels.nearestPlan(device));
        Range range = Range.ofGroups(Math.ceilDiv(pointCount, TileShapes.rows(route)));
        return List.of(Contender.weft(
                "nearest of " + centreCount + " centres to " + pointCount + " points, " + route,
                device,
                () -> NearestCentreKernels.nearest(device, range, points, centres, norms, out),
                Output.of(out.array())));
    }
}
