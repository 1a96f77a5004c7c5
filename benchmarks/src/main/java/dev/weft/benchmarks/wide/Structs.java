package dev.weft.benchmarks.wide;

import dev.weft.DeviceCode;

/** The records in the suite's arrays, which every {@link Variant} shares. Plain Java reads them from flat arrays by {@code at}. */
@DeviceCode
public final class Structs {
    private Structs() {}

    public record Place(float latitude, float longitude) {}

    public record Complex(float re, float im) {
        public Complex plus(Complex z) {
            return new Complex(re + z.re, im + z.im);
        }

        public Complex times(Complex z) {
            return new Complex(re * z.re - im * z.im, re * z.im + im * z.re);
        }
    }

    public record Vec3(float x, float y, float z) {
        public static Vec3 at(float[] a, int i) {
            return new Vec3(a[3 * i], a[3 * i + 1], a[3 * i + 2]);
        }

        public Vec3 plus(Vec3 v) {
            return new Vec3(x + v.x, y + v.y, z + v.z);
        }

        public Vec3 times(float s) {
            return new Vec3(x * s, y * s, z * s);
        }

        public float dot(Vec3 v) {
            return x * v.x + y * v.y + z * v.z;
        }
    }

    /** The conserved quantities of a gas. */
    public record Flow(float density, Vec3 momentum, float energy) {
        public static Flow at(float[] a, int i) {
            return new Flow(a[5 * i], new Vec3(a[5 * i + 1], a[5 * i + 2], a[5 * i + 3]), a[5 * i + 4]);
        }

        public Flow plus(float s, Flow f) {
            return new Flow(density + s * f.density, momentum.plus(f.momentum.times(s)), energy + s * f.energy);
        }
    }

    public record Sample(float x, float y, float z, float weight) {
        public static Sample at(float[] a, int i) {
            return new Sample(a[4 * i], a[4 * i + 1], a[4 * i + 2], a[4 * i + 3]);
        }

        public float squaredDistance(float px, float py, float pz) {
            return (x - px) * (x - px) + (y - py) * (y - py) + (z - pz) * (z - pz);
        }
    }

    public record Atom(double x, double y, double z, double charge) {
        public static Atom at(double[] a, int i) {
            return new Atom(a[4 * i], a[4 * i + 1], a[4 * i + 2], a[4 * i + 3]);
        }
    }
}
