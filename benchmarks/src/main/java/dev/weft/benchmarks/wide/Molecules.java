package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.wide.Structs.Atom;
import dev.weft.benchmarks.wide.Structs.Sample;
import java.util.Arrays;

/** Forces and potentials among atoms. */
final class Molecules {
    private static final int PER_BOX = 128;
    private static final int REGION = 8;
    private static final int MOST_NEIGHBOURS = 60;

    private Molecules() {}

    /** A group for each box of atoms, which brings each neighbouring box into local memory. */
    @Kernel(groupSize = PER_BOX)
    static void boxForces(
            GroupItem it, double decay, IntArray starts, IntArray boxes, StructArray<Atom> atoms, DoubleArray forces) {
        StructArray<Atom> others = it.localStructs(Atom.class, PER_BOX);
        Atom atom = atoms.get(it.index());
        double[] force = new double[3];
        for (int b = starts.get(it.groupIndex()); b < starts.get(it.groupIndex() + 1); b++) {
            others.set(it.localIndex(), atoms.get(boxes.get(b) * PER_BOX + it.localIndex()));
            it.barrier();
            for (int j = 0; j < PER_BOX; j++) {
                addScreened(force, decay, atom, others.get(j));
            }
            it.barrier();
        }
        for (int axis = 0; axis < 3; axis++) {
            forces.set(3 * it.index() + axis, force[axis]);
        }
    }

    private static void addScreened(double[] force, double decay, Atom a, Atom b) {
        double dx = a.x() - b.x();
        double dy = a.y() - b.y();
        double dz = a.z() - b.z();
        double strength = 2 * b.charge() * Math.exp(-decay * (dx * dx + dy * dy + dz * dz));
        force[0] += strength * dx;
        force[1] += strength * dy;
        force[2] += strength * dz;
    }

    static Case boxForces(Sizes sizes) {
        int n = sizes.pick(2, 48, 1000);
        int[] starts = RandomData.starts(1, n, sizes.pick(1, 6, 6), sizes.pick(2, 14, 14));
        int[] boxes = RandomData.ints(2, starts[n], 0, n);
        double[] atoms = RandomData.doubles(3, 4 * n * PER_BOX, 0.1, 1);
        double[] forces = new double[3 * n * PER_BOX];
        return new Case(Grid.groups(n), 0.5, in(starts), in(boxes), in(atoms).structs(Atom.class), out(forces))
                .within(1e-12)
                .inJava(n * PER_BOX, i -> {
                    double[] force = new double[3];
                    for (int b = starts[i / PER_BOX]; b < starts[i / PER_BOX + 1]; b++) {
                        for (int j = 0; j < PER_BOX; j++) {
                            addScreened(force, 0.5, Atom.at(atoms, i), Atom.at(atoms, boxes[b] * PER_BOX + j));
                        }
                    }
                    System.arraycopy(force, 0, forces, 3 * i, 3);
                });
    }

    /** The Coulomb potential on a lattice. Each cubic region lists the atoms near it, placed from its own corner. */
    @Kernel
    static void cutoffPotential(
            WorkItem it, float cutoff2, IntArray starts, StructArray<Sample> atoms, FloatArray potential) {
        int regions = it.sizeX() / REGION;
        int region = (it.z() / REGION * regions + it.y() / REGION) * regions + it.x() / REGION;
        float sum = 0;
        for (int a = starts.get(region); a < starts.get(region + 1); a++) {
            Sample atom = atoms.get(a);
            float r2 = atom.squaredDistance(it.x() % REGION, it.y() % REGION, it.z() % REGION);
            if (r2 < cutoff2) {
                sum += switched(atom.weight(), r2, cutoff2);
            }
        }
        potential.set(it.index(), sum);
    }

    private static float switched(float charge, float r2, float cutoff2) {
        float s = 1 - r2 / cutoff2;
        return charge / (float) Math.sqrt(r2) * s * s;
    }

    static Case cutoffPotential(Sizes sizes) {
        int regions = sizes.pick(2, 6, 16);
        int n = regions * REGION;
        float cutoff2 = 64;
        int[] starts =
                RandomData.starts(1, regions * regions * regions, sizes.pick(4, 64, 64), sizes.pick(12, 192, 192));
        float[] atoms = RandomData.floats(2, 4 * starts[starts.length - 1], -4, 12);
        float[] potential = new float[n * n * n];
        return new Case(Grid.items(n, n, n), cutoff2, in(starts), in(atoms).structs(Sample.class), out(potential))
                .inJava(potential.length, i -> {
                    int region = (i / n / n / REGION * regions + i / n % n / REGION) * regions + i % n / REGION;
                    float x = i % REGION;
                    float y = i / n % REGION;
                    float z = i / n / n % REGION;
                    float sum = 0;
                    for (int a = starts[region]; a < starts[region + 1]; a++) {
                        float r2 = Sample.at(atoms, a).squaredDistance(x, y, z);
                        sum += r2 < cutoff2 ? switched(atoms[4 * a + 3], r2, cutoff2) : 0;
                    }
                    potential[i] = sum;
                });
    }

    /** Forces from neighbour lists, which are stored a rank at a time. */
    @Kernel
    static void lennardJones(
            WorkItem it,
            double cutoff2,
            IntArray counts,
            IntArray neighbours,
            StructArray<Atom> atoms,
            DoubleArray forces) {
        long i = it.index();
        Atom atom = atoms.get(i);
        double[] force = new double[3];
        for (int k = 0; k < counts.get(i); k++) {
            addLennardJones(force, cutoff2, atom, atoms.get(neighbours.get(k * it.size() + i)));
        }
        forces.set(3 * i, force[0]);
        forces.set(3 * i + 1, force[1]);
        forces.set(3 * i + 2, force[2]);
    }

    private static void addLennardJones(double[] force, double cutoff2, Atom a, Atom b) {
        double[] d = {a.x() - b.x(), a.y() - b.y(), a.z() - b.z()};
        double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (r2 < cutoff2) {
            double inverse2 = 1 / r2;
            double inverse6 = inverse2 * inverse2 * inverse2;
            double strength = 48 * inverse6 * (inverse6 - 0.5) * inverse2;
            for (int axis = 0; axis < 3; axis++) {
                force[axis] += strength * d[axis];
            }
        }
    }

    /** The atoms are near the points of a lattice, and their neighbours up to two points away along each axis. */
    static Case lennardJones(Sizes sizes) {
        int side = sizes.pick(6, 40, 84);
        int n = side * side * side;
        double[] atoms = RandomData.doubles(1, 4 * n, -0.1, 0.1);
        for (int i = 0; i < n; i++) {
            int row = i / side;
            int plane = row / side;
            atoms[4 * i] += i % side;
            atoms[4 * i + 1] += row % side;
            atoms[4 * i + 2] += plane;
        }
        int[] counts = RandomData.ints(2, n, MOST_NEIGHBOURS / 2, MOST_NEIGHBOURS + 1);
        int[] neighbours =
                RandomData.ints(3, MOST_NEIGHBOURS * n, 63, 63 + 124); // of 5³ offsets, all but the middle one
        Arrays.parallelSetAll(neighbours, k -> {
            int code = neighbours[k] % 125;
            return Math.floorMod(k + ((code / 25 - 2) * side + code / 5 % 5 - 2) * side + code % 5 - 2, n);
        });
        double[] forces = new double[3 * n];
        return new Case(
                        Grid.items(n),
                        6.25,
                        in(counts),
                        in(neighbours),
                        in(atoms).structs(Atom.class),
                        out(forces))
                .inJava(n, i -> {
                    double[] force = new double[3];
                    for (int k = 0; k < counts[i]; k++) {
                        addLennardJones(force, 6.25, Atom.at(atoms, i), Atom.at(atoms, neighbours[k * n + i]));
                    }
                    System.arraycopy(force, 0, forces, 3 * i, 3);
                });
    }
}
