package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Arrays of records, in global and local memory, with C's layout. */
class StructArrayTest {
    enum Kind {
        DUST,
        ROCK,
        STAR
    }

    record Tag(byte level, short code) {}

    /** Its components need padding between and after them. */
    record Body(boolean alive, long id, Tag tag, float mass, char letter, Kind kind, byte last) {
        static Body number(int i) {
            var tag = new Tag((byte) (i * 37), (short) (i * -999));
            Kind kind = i % 3 == 0 ? Kind.DUST : Kind.ROCK;
            return new Body(i % 2 == 0, (long) i << 33, tag, i * 0.5f, (char) (65_500 + i), kind, (byte) -i);
        }

        Body aged() {
            var older = new Tag((byte) (tag.level() + 1), (short) (tag.code() >> 1));
            Kind next = kind == Kind.ROCK ? Kind.STAR : kind;
            return new Body(!alive, id - letter, older, mass * 3, (char) (letter + 1), next, (byte) (last / 2));
        }
    }

    private static Body[] bodies(int count, IntFunction<Body> bodyAt) {
        return IntStream.range(0, count).mapToObj(bodyAt).toArray(Body[]::new);
    }

    @Kernel
    static void age(WorkItem it, StructArray<Body> bodies) {
        StructArray<Body> rest = bodies.slice(1, bodies.length());
        rest.set(it.index(), rest.get(it.index()).aged());
    }

    @DeviceTest
    void everyComponentRoundTripsThroughSlices(Device device) {
        StructArray<Body> bodies = StructArray.of(device, bodies(100, Body::number));
        StructArrayTestKernels.age(device, Range.of(89), bodies.slice(5, 95));
        assertArrayEquals(bodies(100, i -> i > 5 && i < 95 ? Body.number(i).aged() : Body.number(i)), bodies.toArray());
    }

    @Kernel
    static void create(WorkItem it, StructArray<Body> bodies) {
        bodies.set(it.index(), Body.number(it.x()));
    }

    @DeviceTest
    void theLayoutIsCs(Device device) {
        StructArray<Body> bodies = StructArray.allocate(device, Body.class, 3);
        StructArrayTestKernels.create(device, Range.of(3), bodies);
        byte[] bytes = new byte[3 * 40];
        bodies.copyTo(MemorySegment.ofArray(bytes));

        ByteBuffer third = ByteBuffer.wrap(bytes).slice(80, 40).order(ByteOrder.LITTLE_ENDIAN);
        var read = new Body(
                third.get(0) == 1,
                third.getLong(8),
                new Tag(third.get(16), third.getShort(18)),
                third.getFloat(20),
                third.getChar(24),
                Kind.values()[third.getInt(28)],
                third.get(32));
        assertEquals(Body.number(2), read);
    }

    @Kernel(groupSize = 16)
    static void reverseGroups(GroupItem it, StructArray<Body> bodies) {
        StructArray<Body> staged = it.localStructs(Body.class, 16);
        Body mine = bodies.get(it.index());
        staged.set(15 - it.localIndex(), mine);
        it.barrier();
        bodies.set(it.index(), it.localIndex() == 3 ? mine : staged.get(it.localIndex()));
    }

    @DeviceTest
    void localArraysHoldRecords(Device device) {
        StructArray<Body> bodies = StructArray.of(device, bodies(48, Body::number));
        StructArrayTestKernels.reverseGroups(device, Range.of(48), bodies);
        assertArrayEquals(bodies(48, i -> Body.number(i % 16 == 3 ? i : i ^ 15)), bodies.toArray());
    }

    /** Three bytes, so neighbours share words. */
    record Pixel(byte red, byte green, byte blue) {}

    @Kernel
    static void rotate(WorkItem it, StructArray<Pixel> pixels) {
        long i = it.index();
        Pixel before = pixels.get(i);
        pixels.set(
                i,
                new Pixel(
                        pixels.get(i).green(),
                        pixels.get(i).blue(),
                        pixels.get(i).red()));
        pixels.set(i, new Pixel(pixels.get(i).red(), before.red(), pixels.get(i).green()));
    }

    @DeviceTest
    void aLoadedRecordIsACopy(Device device) {
        Pixel[] before = new Pixel[101];
        Pixel[] after = new Pixel[101];
        Arrays.setAll(before, i -> new Pixel((byte) i, (byte) -i, (byte) (i * 7)));
        Arrays.setAll(after, i -> new Pixel((byte) -i, (byte) i, (byte) (i * 7)));
        StructArray<Pixel> pixels = StructArray.of(device, before);
        StructArrayTestKernels.rotate(device, Range.over(pixels), pixels);
        assertArrayEquals(after, pixels.toArray());
    }
}
