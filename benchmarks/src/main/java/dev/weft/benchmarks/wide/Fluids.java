package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.ByteView2;
import dev.weft.FloatMath;
import dev.weft.FloatView3;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.wide.Structs.Flow;
import dev.weft.benchmarks.wide.Structs.Vec3;

/** Flow on an unstructured mesh, and on a lattice. */
final class Fluids {
    private static final int FACES = 4;
    private static final int SPEEDS = 9;
    private static final int[] EAST = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    private static final int[] NORTH = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    private static final int[] OPPOSITE = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    private static final float[] WEIGHTS = {4f / 9, 1f / 9, 1f / 9, 1f / 9, 1f / 9, 1f / 36, 1f / 36, 1f / 36, 1f / 36};

    private Fluids() {}

    /** The net Rusanov flux of Euler's equations out of each tetrahedron. */
    @Kernel
    static void eulerFlux(
            WorkItem it,
            IntArray neighbours,
            StructArray<Vec3> normals,
            StructArray<Flow> cells,
            StructArray<Flow> fluxes) {
        long i = it.index();
        Flow own = cells.get(i);
        Flow sum = new Flow(0, new Vec3(0, 0, 0), 0);
        for (int face = 0; face < FACES; face++) {
            sum = addFace(sum, own, cells.get(neighbours.get(FACES * i + face)), normals.get(FACES * i + face));
        }
        fluxes.set(i, sum);
    }

    private static Flow addFace(Flow sum, Flow own, Flow other, Vec3 normal) {
        float damping = 0.5f * FloatMath.sqrt(normal.dot(normal)) * Math.max(waveSpeed(own), waveSpeed(other));
        return sum.plus(0.5f, flux(own, normal))
                .plus(0.5f, flux(other, normal))
                .plus(damping, own)
                .plus(-damping, other);
    }

    private static float pressure(Flow f) {
        return 0.4f * (f.energy() - 0.5f * f.momentum().dot(f.momentum()) / f.density());
    }

    private static float waveSpeed(Flow f) {
        return FloatMath.sqrt(f.momentum().dot(f.momentum())) / f.density()
                + FloatMath.sqrt(1.4f * pressure(f) / f.density());
    }

    private static Flow flux(Flow f, Vec3 normal) {
        float speed = f.momentum().dot(normal) / f.density();
        float p = pressure(f);
        return new Flow(f.density() * speed, f.momentum().times(speed).plus(normal.times(p)), (f.energy() + p) * speed);
    }

    static Case eulerFlux(Sizes sizes) {
        int n = sizes.pick(300, 1 << 18, 1 << 22);
        int[] neighbours = RandomData.banded(1, FACES * n, n, 200);
        float[] normals = RandomData.floats(2, 3 * FACES * n);
        float[] cells = RandomData.floats(3, 5 * n, 0.5f, 1);
        for (int i = 0; i < n; i++) {
            cells[5 * i + 4] += 4; // so that the pressure is positive
        }
        float[] fluxes = new float[5 * n];
        return new Case(
                        Grid.items(n),
                        in(neighbours),
                        in(normals).structs(Vec3.class),
                        in(cells).structs(Flow.class),
                        out(fluxes).structs(Flow.class))
                .inJava(n, i -> {
                    Flow sum = new Flow(0, new Vec3(0, 0, 0), 0);
                    for (int face = FACES * i; face < FACES * (i + 1); face++) {
                        sum = addFace(sum, Flow.at(cells, i), Flow.at(cells, neighbours[face]), Vec3.at(normals, face));
                    }
                    fluxes[5 * i] = sum.density();
                    fluxes[5 * i + 1] = sum.momentum().x();
                    fluxes[5 * i + 2] = sum.momentum().y();
                    fluxes[5 * i + 3] = sum.momentum().z();
                    fluxes[5 * i + 4] = sum.energy();
                });
    }

    /** Streams nine populations in from the neighbours on a torus, then collides them, or bounces them off a wall. */
    @Kernel
    static void latticeBoltzmann(WorkItem it, float omega, ByteView2 walls, FloatView3 from, FloatView3 to) {
        int x = it.x();
        int y = it.y();
        float[] f = new float[SPEEDS];
        for (int q = 0; q < SPEEDS; q++) {
            f[q] = from.get(q, wrap(y - NORTH[q], it.sizeY()), wrap(x - EAST[q], it.sizeX()));
        }
        if (walls.get(y, x) == 0) {
            for (int q = 0; q < SPEEDS; q++) {
                to.set(OPPOSITE[q], y, x, f[q]);
            }
            return;
        }
        collide(f, omega);
        for (int q = 0; q < SPEEDS; q++) {
            to.set(q, y, x, f[q]);
        }
    }

    private static int wrap(int i, int n) {
        if (i < 0) {
            return i + n;
        }
        return i < n ? i : i - n;
    }

    private static void collide(float[] f, float omega) {
        float density = 0;
        float u = 0;
        float v = 0;
        for (int q = 0; q < SPEEDS; q++) {
            density += f[q];
            u += EAST[q] * f[q];
            v += NORTH[q] * f[q];
        }
        u /= density;
        v /= density;
        for (int q = 0; q < SPEEDS; q++) {
            float along = EAST[q] * u + NORTH[q] * v;
            float balance = WEIGHTS[q] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
            f[q] += omega * (balance - f[q]);
        }
    }

    /** One cell in a hundred is a wall, and is marked 0. */
    static Case latticeBoltzmann(Sizes sizes) {
        int n = sizes.pick(35, 768, 2112);
        byte[] walls = RandomData.bytes(1, n * n, 0, 100);
        float[] from = RandomData.floats(2, SPEEDS * n * n, 0.05f, 0.15f);
        float[] to = new float[from.length];
        return new Case(
                        Grid.items(n, n),
                        1.7f,
                        in(walls).view(n, n),
                        in(from).view(SPEEDS, n, n),
                        out(to).view(SPEEDS, n, n))
                .inJava(n, y -> {
                    float[] f = new float[SPEEDS];
                    for (int x = 0; x < n; x++) {
                        for (int q = 0; q < SPEEDS; q++) {
                            f[q] = from[(q * n + wrap(y - NORTH[q], n)) * n + wrap(x - EAST[q], n)];
                        }
                        boolean wall = walls[y * n + x] == 0;
                        if (!wall) {
                            collide(f, 1.7f);
                        }
                        for (int q = 0; q < SPEEDS; q++) {
                            to[((wall ? OPPOSITE[q] : q) * n + y) * n + x] = f[q];
                        }
                    }
                });
    }
}
