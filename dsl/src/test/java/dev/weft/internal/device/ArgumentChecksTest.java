package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArgumentChecksTest extends OnFakeDevice {
    private static final KernelCode STEERED = new FakeKernel(kernel -> {
        kernel.array("counts", 0, Use.READ, Use.STEERS);
        kernel.array("out", 0, Use.WRITE);
    });

    /** Has a local array of as many ints as its argument says, for each item. */
    private static final KernelCode TILED = new FakeKernel(
            1,
            kernel -> {
                kernel.scalar("perItem", 4);
                kernel.localArray("tile", 4, true, "Foo.java", 11);
            },
            launch -> launch.word(0) * launch.groupSize(0));

    private static String refusal(Class<? extends RuntimeException> type, Executable call) {
        return assertThrows(type, call).getMessage();
    }

    @Test
    void namesANullOrClosedArgumentAndGoesOnWorking() {
        IntArray open = cell(1);
        IntArray closed = cell(2);
        IntArray slice = closed.slice(0, 1);
        closed.close();
        assertEquals(
                "Foo.bar: the argument in is null.",
                refusal(NullPointerException.class, () -> increment(queue, null, open)));
        assertEquals(
                "Foo.bar: the argument out is closed.",
                refusal(IllegalStateException.class, () -> increment(queue, open, slice)));
        increment(queue, open, open);
        assertEquals(2, open.get(0));
    }

    @Test
    void namesAnArgumentOfAnotherDevice() {
        try (Device stranger = new FakeDriver().open()) {
            assertEquals(
                    "Foo.bar: the argument out is on another Device, fake:0 (Fake), than the launch, which is on"
                            + " fake:0 (Fake). Copy it over with copyFrom.",
                    refusal(
                            IllegalArgumentException.class,
                            () -> increment(queue, cell(1), IntArray.allocate(stranger, 1))));
        }
    }

    @Test
    void aSteeringArrayMayAdjoinAWrittenOneButNotOverlapIt() {
        IntArray array = IntArray.allocate(device, 8);
        launch(STEERED, queue, _ -> {}, array.slice(0, 4), array.slice(4, 8));
        launch(STEERED, queue, _ -> {}, array.slice(2, 2), array);
        assertEquals(
                "Foo.bar: the argument counts decides which barriers and group operations are reached, so it may not"
                        + " overlap out, which the kernel writes.",
                refusal(
                        IllegalArgumentException.class,
                        () -> launch(STEERED, queue, _ -> {}, array.slice(0, 5), array.slice(4, 8))));
    }

    private void tile(Range range, int perItem) {
        Launch launch = Launch.begin(TILED, queue, range);
        launch.scalar(perItem);
        launch.submit(null);
    }

    @Test
    void aFreeGroupShrinksUntilItsLocalMemoryFits() {
        List<Integer> seen = new ArrayList<>();
        driver.body = launch -> seen.addAll(List.of(launch.groupSize(0), launch.localLength(0)));
        tile(Range.of(1000), 10);
        queue.synchronize();
        assertEquals(List.of(64, 640), seen);
    }

    @Test
    void localMemoryThatCannotFitIsRefused() {
        assertEquals(
                "Foo.bar needs 5120 bytes of local memory, but the limit on fake:0 (Fake) is 4096: tile (Foo.java:11) takes 5120.",
                refusal(
                        IllegalArgumentException.class,
                        () -> tile(Range.of(1000).groupSize(128), 10)));
        assertEquals(
                "Foo.bar: with these arguments the local array tile (Foo.java:11) would have length -256.",
                refusal(IllegalArgumentException.class, () -> tile(Range.of(1000), -1)));
    }

    @Test
    void anEmptyRangeReachesNoQueue() {
        tile(Range.of(0, 5), 1);
        tile(Range.ofGroups(5, 0), 1);
        queue.synchronize();
        assertEquals(0, driver.markers.get());
        assertEquals(1, driver.builds.get());
    }
}
