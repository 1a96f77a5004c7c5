package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleView3;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** Stencils that spread heat, or smooth an image. */
final class Diffusion {
    private static final int TILE = 16;
    private static final int PADDED = TILE + 2;

    private Diffusion() {}

    /** A step of a chip's temperature, from a tile and its halo in local memory. */
    @Kernel(groupSize = {TILE, TILE})
    static void hotspot(GroupItem it, FloatView2 heat, FloatView2 power, FloatView2 next) {
        FloatView2 tile = it.localFloats(PADDED * PADDED).view(PADDED, PADDED);
        for (int k = it.localIndex(); k < PADDED * PADDED; k += it.groupSize()) {
            int y = Math.clamp(it.groupY() * TILE + k / PADDED - 1, 0, it.sizeY() - 1);
            int x = Math.clamp(it.groupX() * TILE + k % PADDED - 1, 0, it.sizeX() - 1);
            tile.set(k / PADDED, k % PADDED, heat.get(y, x));
        }
        it.barrier();
        if (it.inRange()) {
            int y = it.localY() + 1;
            int x = it.localX() + 1;
            float vertical = tile.get(y - 1, x) + tile.get(y + 1, x);
            float horizontal = tile.get(y, x - 1) + tile.get(y, x + 1);
            next.set(it.y(), it.x(), warmed(tile.get(y, x), vertical, horizontal, power.get(it.y(), it.x())));
        }
    }

    private static float warmed(float t, float vertical, float horizontal, float power) {
        return t + 0.3f * (power + (vertical - 2 * t) * 0.1f + (horizontal - 2 * t) * 0.2f + (80 - t) * 0.01f);
    }

    static Case hotspot(Sizes sizes) {
        int n = sizes.pick(40, 2048, 5632);
        float[] heat = RandomData.floats(1, n * n, 60, 100);
        float[] power = RandomData.floats(2, n * n, 0, 1);
        float[] next = new float[n * n];
        return new Case(
                        Grid.tiles(n, n),
                        in(heat).view(n, n),
                        in(power).view(n, n),
                        out(next).view(n, n))
                .inJava(n, y -> {
                    for (int x = 0; x < n; x++) {
                        float vertical = heat[Math.max(y - 1, 0) * n + x] + heat[Math.min(y + 1, n - 1) * n + x];
                        float horizontal = heat[y * n + Math.max(x - 1, 0)] + heat[y * n + Math.min(x + 1, n - 1)];
                        next[y * n + x] = warmed(heat[y * n + x], vertical, horizontal, power[y * n + x]);
                    }
                });
    }

    /** The coefficients of speckle-reducing anisotropic diffusion. */
    @Kernel
    static void srad(WorkItem it, float speckle, FloatArray image, FloatArray coefficients) {
        int x = it.x();
        int y = it.y();
        int width = it.sizeX();
        int i = y * width + x;
        float north = image.get(y > 0 ? i - width : i);
        float south = image.get(y < it.sizeY() - 1 ? i + width : i);
        float west = image.get(x > 0 ? i - 1 : i);
        float east = image.get(x < width - 1 ? i + 1 : i);
        float c = image.get(i);
        coefficients.set(i, coefficient(speckle, c, north - c, south - c, west - c, east - c));
    }

    private static float coefficient(float speckle, float centre, float n, float s, float w, float e) {
        float gradient = (n * n + s * s + w * w + e * e) / (centre * centre);
        float laplacian = (n + s + w + e) / centre;
        float mean = 1 + 0.25f * laplacian;
        float variation = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (mean * mean);
        return Math.clamp(1 / (1 + (variation - speckle) / (speckle * (1 + speckle))), 0f, 1f);
    }

    static Case srad(Sizes sizes) {
        int n = sizes.pick(37, 2048, 6144);
        float speckle = 0.05f;
        float[] image = RandomData.floats(1, n * n, 1, 3);
        float[] coefficients = new float[n * n];
        return new Case(Grid.items(n, n), speckle, in(image), out(coefficients)).inJava(n, y -> {
            for (int x = 0; x < n; x++) {
                int i = y * n + x;
                float c = image[i];
                float north = image[y > 0 ? i - n : i] - c;
                float south = image[y < n - 1 ? i + n : i] - c;
                coefficients[i] = coefficient(
                        speckle, c, north, south, image[x > 0 ? i - 1 : i] - c, image[x < n - 1 ? i + 1 : i] - c);
            }
        });
    }

    /** A step of the heat equation, with an item for each interior point. */
    @Kernel
    static void heat3d(WorkItem it, DoubleView3 a, DoubleView3 b) {
        int i = it.z() + 1;
        int j = it.y() + 1;
        int k = it.x() + 1;
        double centre = a.get(i, j, k);
        double alongI = a.get(i + 1, j, k) - 2 * centre + a.get(i - 1, j, k);
        double alongJ = a.get(i, j + 1, k) - 2 * centre + a.get(i, j - 1, k);
        double alongK = a.get(i, j, k + 1) - 2 * centre + a.get(i, j, k - 1);
        b.set(i, j, k, centre + 0.125 * (alongI + alongJ + alongK));
    }

    static Case heat3d(Sizes sizes) {
        int n = sizes.pick(13, 128, 272);
        double[] a = RandomData.doubles(1, n * n * n, 0, 1);
        double[] b = new double[a.length];
        return new Case(Grid.items(n - 2, n - 2, n - 2), in(a).view(n, n, n), out(b).view(n, n, n))
                .inJava(n - 2, plane -> {
                    for (int j = 1; j < n - 1; j++) {
                        int row = ((plane + 1) * n + j) * n;
                        for (int p = row + 1; p < row + n - 1; p++) {
                            double alongI = a[p + n * n] - 2 * a[p] + a[p - n * n];
                            double alongJ = a[p + n] - 2 * a[p] + a[p - n];
                            b[p] = a[p] + 0.125 * (alongI + alongJ + (a[p + 1] - 2 * a[p] + a[p - 1]));
                        }
                    }
                });
    }
}
