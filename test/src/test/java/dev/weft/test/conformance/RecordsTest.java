package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Records as locals, arguments and results. */
class RecordsTest {
    record Vector(float x, float y) {
        static final float UNIT = 1f;

        Vector(float both) {
            this(both, both);
        }

        static Vector diagonal() {
            return new Vector(UNIT);
        }

        Vector plus(Vector other) {
            return new Vector(x + other.x, this.y + other.y());
        }

        Vector scaled(float factor) {
            return factor == UNIT ? this : new Vector(x * factor, y * factor);
        }
    }

    record Ordered(int low, int high) {
        Ordered {
            if (low > high) {
                int swap = low;
                low = high;
                high = swap;
            }
        }
    }

    record Rounded(int value) {
        @Override
        public int value() {
            return value & ~3;
        }

        int exact() {
            return value;
        }
    }

    record Ray(Vector origin, Vector direction, Ordered steps) {
        Vector end() {
            return origin.plus(direction.scaled((float) steps.high()));
        }
    }

    private static Ordered firstWide(int a, int b) {
        for (int i = 0; i < a; i++) {
            Ordered candidate = new Ordered(i * i, b);
            if (candidate.high() - candidate.low() > 10) {
                return candidate;
            }
        }
        return new Ordered(-1, -2);
    }

    // Records must survive assignment inside an expression, and in the arms of a statement.
    @SuppressWarnings({"AssignmentExpression", "RefactorSwitch"})
    private static void onRecords(int a, int b, LongConsumer out) {
        var ray = new Ray(new Vector(a * 0.3f, b * 0.7f), Vector.diagonal(), new Ordered(a, b));
        out.accept(bits(ray.end().x()));
        out.accept(bits(ray.end().y()));
        out.accept(ray.steps().low());
        out.accept(new Rounded(a).value() * 100L + new Rounded(a).exact());
        out.accept(firstWide(a, b).low() * 1000L + firstWide(a, b).high());

        // Each component of the new value is computed from the old value.
        Vector v = ray.origin();
        Vector copy = v;
        for (int i = 0; i < a; i++) {
            v = i % 3 == 0 ? new Vector(v.y(), v.x()) : v.plus(new Vector(v.y(), 1));
        }
        out.accept(bits(v.x()));
        out.accept(bits(v.y()));
        out.accept(bits(copy.x()));
        out.accept(bits(v.plus(v = copy).x() + v.y()));

        Vector chosen;
        switch (b & 3) {
            case 0 -> chosen = v.scaled(2);
            case 1 -> chosen = ray.direction();
            default -> chosen = new Vector((float) b);
        }
        out.accept(bits(chosen.y()));

        record Local(long wide, boolean flag) {}
        Local local = new Local((long) a << 35, a < b);
        out.accept(local.flag() ? local.wide() : -local.wide());
    }

    @Kernel
    static void records(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, RecordsTest::onRecords);
    }

    @DeviceTest
    void constructorsMethodsAndCopies(Device device) {
        Jvm.agreesOnInts(device, RecordsTestKernels::records, RecordsTest::onRecords, Edges.smallInts());
    }

    @Kernel
    static void unpack(WorkItem it, Ray ray, Ordered extra, FloatArray out) {
        out.set(0, ray.end().x());
        out.set(1, ray.end().y());
        out.set(2, (float) ray.steps().low());
        out.set(3, (float) extra.high());
    }

    @DeviceTest
    void nestedRecordsAreArguments(Device device) {
        var ray = new Ray(new Vector(1, 2), new Vector(0.5f, -3), new Ordered(4, -7));
        FloatArray out = FloatArray.allocate(device, 4);
        RecordsTestKernels.unpack(device, Range.of(1), ray, new Ordered(8, 2), out);
        assertArrayEquals(new float[] {3, -10, -7, 8}, out.toArray());
    }
}
