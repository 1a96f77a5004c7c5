package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.wide.Structs.Place;

/** Distances and statistics over tables of observations. */
final class Mining {
    private Mining() {}

    /** Gives each point to the nearest centre. Points are stored a feature at a time. */
    @Kernel
    static void kmeans(
            WorkItem it, int clusters, int features, FloatArray points, FloatArray centres, IntArray labels) {
        int point = it.x();
        int best = 0;
        float least = Float.MAX_VALUE;
        for (int c = 0; c < clusters; c++) {
            float distance = 0;
            for (int f = 0; f < features; f++) {
                float d = points.get(f * it.sizeX() + point) - centres.get(c * features + f);
                distance += d * d;
            }
            if (distance < least) {
                least = distance;
                best = c;
            }
        }
        labels.set(point, best);
    }

    /** Whole numbers keep the distances exact, so that fused arithmetic picks the same centres. */
    static Case kmeans(Sizes sizes) {
        int n = sizes.pick(300, 1 << 17, 1 << 21);
        int clusters = 12;
        int features = 24;
        float[] points = RandomData.wholeNumbers(1, features * n);
        float[] centres = RandomData.wholeNumbers(2, clusters * features);
        int[] labels = new int[n];
        return new Case(Grid.items(n), clusters, features, in(points), in(centres), out(labels))
                .inJava(n, (from, to) -> {
                    float[] point = new float[features];
                    for (int p = from; p < to; p++) {
                        for (int f = 0; f < features; f++) {
                            point[f] = points[f * n + p];
                        }
                        float least = Float.MAX_VALUE;
                        for (int c = 0; c < clusters; c++) {
                            float distance = 0;
                            for (int f = 0; f < features; f++) {
                                float d = point[f] - centres[c * features + f];
                                distance += d * d;
                            }
                            if (distance < least) {
                                least = distance;
                                labels[p] = c;
                            }
                        }
                    }
                });
    }

    /** The distance of every place from one point. */
    @Kernel
    static void nearest(WorkItem it, float latitude, float longitude, StructArray<Place> places, FloatArray distances) {
        Place place = places.get(it.index());
        float north = place.latitude() - latitude;
        float east = place.longitude() - longitude;
        distances.set(it.index(), (float) Math.sqrt(north * north + east * east));
    }

    static Case nearest(Sizes sizes) {
        int n = sizes.pick(1001, 1 << 22, 28_000_000);
        float[] places = RandomData.floats(1, 2 * n, -90, 90);
        float[] distances = new float[n];
        return new Case(Grid.items(n), 30f, 60f, in(places).structs(Place.class), out(distances))
                .inJava(n, (from, to) -> {
                    for (int i = from; i < to; i++) {
                        float north = places[2 * i] - 30;
                        float east = places[2 * i + 1] - 60;
                        distances[i] = (float) Math.sqrt(north * north + east * east);
                    }
                });
    }

    /** Each item of the upper triangle writes its element and the mirror image. */
    @Kernel
    static void covariance(WorkItem it, FloatView2 data, FloatArray means, FloatView2 result) {
        int i = it.y();
        int j = it.x();
        if (j < i) {
            return;
        }
        float sum = 0;
        for (int k = 0; k < data.extent(0); k++) {
            sum += (data.get(k, i) - means.get(i)) * (data.get(k, j) - means.get(j));
        }
        sum /= (float) (data.extent(0) - 1);
        result.set(i, j, sum);
        result.set(j, i, sum);
    }

    static Case covariance(Sizes sizes) {
        int m = sizes.pick(35, 400, 1200);
        int n = sizes.pick(21, 500, 1400);
        float[] data = RandomData.floats(1, n * m);
        float[] means = RandomData.floats(2, m, -0.1f, 0.1f);
        float[] result = new float[m * m];
        return new Case(
                        Grid.items(m, m),
                        in(data).view(n, m),
                        in(means),
                        out(result).view(m, m))
                .twinAlsoTakes(n)
                .inJava(m, i -> {
                    float[] sums = new float[m];
                    for (int k = 0; k < n; k++) {
                        float deviation = data[k * m + i] - means[i];
                        for (int j = i; j < m; j++) {
                            sums[j] += deviation * (data[k * m + j] - means[j]);
                        }
                    }
                    for (int j = i; j < m; j++) {
                        result[i * m + j] = result[j * m + i] = sums[j] / (float) (n - 1);
                    }
                });
    }
}
