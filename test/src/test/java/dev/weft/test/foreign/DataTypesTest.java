package dev.weft.test.foreign;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.ForeignModule;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LocalBytes;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.StructArray;
import dev.weft.test.DeviceTest;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Which arrays and records fit which types. Each kernel takes one argument, and returns 7 if it read that rightly. */
class DataTypesTest {
    private static final String SOURCE = """
            typedef struct { float u, v; } pair;
            struct body { char tag; pair at; int day; long mass; };
            typedef struct { float3 where; int id; } spot;
            typedef struct { float samples[75]; } block;
            typedef union { int i; float f; } either;
            typedef half small;
            typedef small smaller;
            typedef global float *floats;
            typedef float row[2];
            enum level { LOW, HIGH = 7 };
            struct secret;

            #define READS(name, parameter, value) kernel void name(global float *out, parameter) { *out = value; }
            READS(pairs, global pair *p, p->u + p->v)
            READS(first, global const pair *p, p->u + 4)
            READS(bodies, constant struct body *p, p->tag + p->at.v + p->day + p->mass)
            READS(spots, global spot *p, p->where.z + p->id)
            READS(blocks, global block *p, p->samples[74])
            READS(unions, global either *p, p->f)
            READS(halves, global half *p, vload_half(0, p))
            READS(smalls, global smaller *p, vload_half(0, p))
            READS(bfloats, global ushort *p, as_float((uint) *p << 16))
            READS(hidden, floats p, *p)
            READS(rows, global row *p, p[0][0] + p[0][1])
            READS(vectors, global float2 *p, p->x + p->y)
            READS(secrets, global struct secret *p, *(global float *) p)
            READS(one_pair, pair p, p.u + p.v)
            READS(one_body, struct body p, p.tag + p.at.v + p.day + p.mass)
            READS(one_vector, float2 p, p.x + p.y)
            READS(one_level, enum level p, p)
            """;

    record Pair(float u, float v) {}

    record Body(byte tag, Pair at, DayOfWeek day, long mass) {}

    record Spot(float x, float y, float z, int gap, int id, int rest, long end) {}

    record Single(float value) {}

    record Wide(double u, double v) {}

    record Whole(long bits) {}

    record Mixed(float u, int v) {}

    private static final Pair PAIR = new Pair(3, 4);
    private static final Body BODY = new Body((byte) 1, new Pair(0, 2), DayOfWeek.TUESDAY, 3);

    @DeviceTest
    void openClC(Device device) {
        Kernels kernels = new Kernels(device, Sources.compiled(device, SOURCE, "-Werror"));
        check(kernels);
        if (device.info().id().startsWith("levelzero")) {
            checkMembers(kernels);
        } else {
            kernels.refuse("pairs", kernels.records(new Whole(0)), "records with no component wider than 4 bytes");
            kernels.refuse("pairs", kernels.floats(3, 4), "a StructArray of records of 8 bytes");
        }
    }

    @DeviceTest
    void spirv(Device device, @TempDir Path folder) throws Exception {
        Kernels kernels = new Kernels(device, Sources.loaded(device, folder, SOURCE));
        check(kernels);
        checkMembers(kernels);
    }

    private static void check(Kernels kernels) {
        checkStructArrays(kernels);
        checkHalves(kernels);
        checkOtherPointers(kernels);
        checkValues(kernels);
    }

    private static void checkStructArrays(Kernels kernels) {
        kernels.take("pairs", kernels.records(PAIR));
        kernels.take("first", kernels.records(PAIR));
        kernels.take("bodies", kernels.records(BODY));
        kernels.take("spots", kernels.records(new Spot(0, 0, 3, 0, 4, 0, 0)));
        kernels.take("unions", kernels.records(new Single(7)));
        kernels.take("vectors", kernels.records(PAIR));
        kernels.take("pairs", ByteArray.of(kernels.device, new byte[] {0, 0, 0x40, 0x40, 0, 0, -0x80, 0x40}));
        kernels.refuse("pairs", kernels.records(new Wide(3, 4)), "records of 8 bytes, not 16");
        kernels.refuse("first", kernels.records(new Single(3)), "records of 8 bytes, not 4");
        kernels.refuse("bodies", kernels.records(PAIR), "records of 24 bytes, not 8");
        kernels.refuse("blocks", kernels.records(PAIR), "records of 300 bytes, not 8");
        kernels.refuse("unions", kernels.records(PAIR), "records of 4 bytes, not 8");
        kernels.refuse("vectors", kernels.records(new Mixed(3, 4)), "a component of type float at byte 4");
        kernels.refuse("pairs", DoubleArray.allocate(kernels.device, 2), "(DoubleArray) does not fit");
        kernels.refuse("pairs", IntArray.allocate(kernels.device, 2), "(IntArray) does not fit");
        kernels.refuse("bodies", kernels.floats(3, 4), "a StructArray of records of 24 bytes");
    }

    private static void checkHalves(Kernels kernels) {
        BFloat16Array bfloats = BFloat16Array.of(kernels.device, new float[] {7});
        for (String name : List.of("halves", "smalls")) {
            kernels.take(name, HalfArray.of(kernels.device, new float[] {7}));
            for (Object wrong : List.of(bfloats, kernels.floats(7), ShortArray.allocate(kernels.device, 1))) {
                kernels.refuse(name, wrong, "does not fit half *p, which takes an array of half");
            }
        }
        kernels.take("bfloats", bfloats);
    }

    private static void checkOtherPointers(Kernels kernels) {
        kernels.take("hidden", kernels.floats(7));
        kernels.take("rows", kernels.floats(3, 4));
        kernels.take("secrets", kernels.floats(7));
        kernels.refuse("hidden", IntArray.allocate(kernels.device, 2), "an array of float");
        kernels.refuse("rows", IntArray.allocate(kernels.device, 2), "an array of float");
    }

    private static void checkValues(Kernels kernels) {
        kernels.take("one_pair", PAIR);
        kernels.take("one_body", BODY);
        kernels.take("one_vector", PAIR);
        kernels.take("one_level", 7);
        kernels.refuse("one_pair", new Wide(3, 4), "a record of 8 bytes, not 16");
        kernels.refuse("one_pair", 7L, "a record, or a byte[] of its value");
        kernels.refuse("one_level", 7f, "an integer");
        kernels.refuse("one_level", new LocalBytes(7), "an integer");
        kernels.refuse("pairs", PAIR, "a DeviceArray");
    }

    private static void checkMembers(Kernels kernels) {
        kernels.take("pairs", kernels.floats(3, 4));
        kernels.refuse("pairs", kernels.records(new Mixed(3, 4)), "records with a component of type float at byte 4");
        kernels.refuse("one_pair", new Whole(0), "a record with a component of type float at byte 0");
    }

    private record Kernels(Device device, ForeignModule module) {
        void take(String kernel, Object argument) {
            FloatArray out = FloatArray.allocate(device, 1);
            module.kernel(kernel).launch(Range.of(1), out, argument);
            assertEquals(7, out.get(0), kernel);
        }

        void refuse(String kernel, Object argument, String phrase) {
            Sources.isRefused(IllegalArgumentException.class, phrase, () -> take(kernel, argument));
        }

        FloatArray floats(float... values) {
            return FloatArray.of(device, values);
        }

        <R extends Record> StructArray<R> records(R value) {
            @SuppressWarnings("unchecked") // Records are final.
            StructArray<R> array = StructArray.allocate(device, (Class<R>) value.getClass(), 1);
            array.set(0, value);
            return array;
        }
    }
}
