package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import dev.weft.spi.LaunchValues;
import dev.weft.spi.ShortcutCode;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Which version of a kernel a launch runs, in which groups, and what is built for it. */
class TwinsTest extends OnFakeDevice {
    private static final Range LARGE = Range.of(4096, 64);

    private final IntArray whole = IntArray.allocate(device, 300);
    private final IntArray first = whole.slice(0, 100);
    private final IntArray second = whole.slice(100, 200);
    private final IntArray third = whole.slice(200, 300);

    private boolean takesGroups;
    private int axis;
    private Predicate<LaunchValues> proves = launch -> launch.word(0) != 1;
    private volatile String ran = "";

    /** Takes a scalar, two arrays to read and one to write. The tuned twin refuses a scalar of 2. */
    private final KernelCode code = new KernelCode(2) {
        @Override
        protected void describe(KernelDescription kernel) {
            describeAny(kernel);
        }

        @Override
        protected long localLength(int array, LaunchValues launch) {
            return 0;
        }

        @Override
        protected ShortcutCode shortcut() {
            return new Twin(false);
        }
    };

    private void describeAny(KernelDescription kernel) {
        kernel.declaredAs("Foo.bar", "Foo.java", 10);
        kernel.scalar("n", 4);
        kernel.array("a", 0, Use.READ);
        kernel.array("b", 0, Use.READ);
        kernel.array("out", 0, Use.WRITE);
        if (takesGroups) {
            kernel.uses(Feature.GROUPS, "Foo.java", 10);
        }
    }

    private final class Twin extends ShortcutCode {
        private final boolean isTuned;

        Twin(boolean isTuned) {
            super(2, isTuned && !takesGroups ? 4 : 1, isTuned);
            this.isTuned = isTuned;
        }

        @Override
        protected void describe(KernelDescription kernel) {
            describeAny(kernel);
            if (isTuned) {
                kernel.lacksJava();
            }
        }

        @Override
        protected long localLength(int array, LaunchValues launch) {
            return 0;
        }

        @Override
        protected boolean admits(LaunchValues launch) {
            return isTuned ? launch.word(0) != 2 : proves.test(launch);
        }

        @Override
        protected int itemAxis() {
            return isTuned ? axis : 0;
        }

        @Override
        protected boolean needsThreads() {
            return isTuned;
        }

        @Override
        protected long coincidingArrays() {
            return 0b101;
        }

        @Override
        protected @Nullable ShortcutCode shortcut() {
            return isTuned ? null : new Twin(true);
        }
    }

    private void submit(CommandQueue on, Range range, int scalar, IntArray... arrays) {
        driver.body = launch -> ran = "%s %dx%d of %dx%d"
                .formatted(
                        launch.kernel().isTuned() ? "tuned" : launch.kernel().isShortcut() ? "proved" : "kernel",
                        launch.groupCount(0),
                        launch.groupCount(1),
                        launch.groupSize(0),
                        launch.groupSize(1));
        Launch launch = Launch.begin(code, on, range);
        launch.scalar(scalar);
        List.of(arrays).forEach(launch::array);
        launch.submit(null);
        on.synchronize();
    }

    private String run(Range range, int scalar) {
        submit(queue, range, scalar, first, second, third);
        return ran;
    }

    private String version(IntArray... arrays) {
        submit(queue, LARGE, 0, arrays);
        return ran.split(" ", 2)[0];
    }

    private String runOn(Device other, Range range) {
        try (other) {
            IntArray in = IntArray.allocate(other, 1);
            submit(other.defaultQueue(), range, 0, in, in, IntArray.allocate(other, 1));
            return ran;
        }
    }

    @Test
    void theTunedTwinNeedsBothVerdictsAndEachVersionIsBuiltWhenItIsNeeded() {
        for (int round = 0; round < 2; round++) {
            assertEquals("tuned 4x64 of 256x1", run(LARGE, 3 * round));
            assertEquals(round == 0 ? 1 : 3, driver.builds.get());
            assertEquals("proved 16x64 of 256x1", run(LARGE, 2));
            assertEquals("kernel 16x64 of 256x1", run(LARGE, 1));
        }
    }

    @Test
    void itemsMayLieAlongY() {
        axis = 1;
        assertEquals("tuned 16x17 of 256x1", run(Range.of(4096, 65), 0));
        assertEquals("tuned 16x1 of 256x1", run(Range.of(4096, 3), 0));
        assertEquals("tuned 256x1 of 256x1", run(Range.of(65536), 0));
    }

    @Test
    void aTwinThatNeedsThreadsGets384ForEachComputeUnit() {
        assertEquals("tuned 12x1 of 128x1", run(Range.of(4 * 4 * 384), 0));
        assertEquals("tuned 24x1 of 256x1", run(Range.of(4 * 4 * 384 - 4), 0));
        DeviceOptions eager = DeviceOptions.defaults().with(DevicePolicy.EAGER_SHORTCUTS, true);
        assertEquals("tuned 1x1 of 16x1", runOn(newDriver().open(eager), Range.of(5)));
    }

    @Test
    void onlyMarkedArraysThatStartTogetherMayOverlap() {
        assertEquals("tuned", version(first, first, third));
        assertEquals("tuned", version(first, second, first));
        assertEquals("tuned", version(first, second, whole.slice(0, 50)));
        assertEquals("proved", version(first, third, whole.slice(1, 101)));
        assertEquals("proved", version(first, second, second));
    }

    @Test
    void theHostNeverTakesTheTunedTwin() {
        DeviceFacts host = FakeDriver.facts("cpu", DeviceFacts.Kind.CPU, Fp64.NONE, List.of(8));
        assertEquals("proved 16x64 of 256x1", runOn(new DeviceHandle(new DeviceState(host, newDriver())), LARGE));
    }

    private FakeDriver newDriver() {
        FakeDriver other = new FakeDriver();
        other.body = launch -> driver.body.accept(launch);
        return other;
    }

    @Test
    void aTwinThatTheDriverRefusesIsLeftOut() {
        driver.groupLimit = kernel -> {
            if (kernel.isTuned()) {
                throw new UnsupportedKernelException("No code");
            }
            return 512;
        };
        assertEquals("proved 16x64 of 256x1", run(LARGE, 0));
        assertEquals(1, driver.builds.get());
    }

    @Test
    void aCountOfGroupsTakesATwinWithTheKernelsSizes() {
        proves = launch -> launch.size(0) == 64 * 256;
        assertEquals("tuned 16x1 of 256x1", run(Range.ofGroups(64), 0));
        assertEquals(1, driver.builds.get());
    }

    @Test
    void aVerdictOnExpectedSubGroupsIsAskedForAgain() {
        takesGroups = true;
        proves = launch -> launch.groupSize(0) == 256 && launch.subGroupSize() == 16;
        assertEquals("kernel 16x64 of 256x1", run(LARGE, 0));
    }

    @Test
    void aTwinOfAGroupKernelKeepsToTheKernelsShape() {
        takesGroups = true;
        driver.groupLimit = kernel -> kernel.isTuned() ? 128 : 512;
        assertEquals("proved 16x64 of 256x1", run(LARGE, 0));
    }

    @Test
    void theKernelsOwnLimitShapesItsTwins() {
        takesGroups = true;
        driver.groupLimit = _ -> 128;
        assertEquals("tuned 32x64 of 128x1", run(LARGE, 0));
        assertEquals(128, Launch.plan(code, device, LARGE).groupSize());
    }

    @Test
    void aLaunchGetsTheGroupsThatWerePlanned() {
        takesGroups = true;
        driver.groupLimit = kernel -> kernel.isShortcut() ? 512 : 64;
        assertEquals(64, Launch.plan(code, device, LARGE).groupSize());
        assertEquals("tuned 64x64 of 64x1", run(LARGE, 0));
    }

    @Test
    void plansAndEmptyLaunchesCostNoFurtherBuild() {
        run(Range.of(0, 64), 1);
        assertThrows(IllegalArgumentException.class, () -> run(Range.of(0).groupSize(4096), 1));
        assertEquals(0, driver.builds.get());
        Launch.plan(code, device, LARGE);
        run(LARGE, 0);
        assertEquals(1, driver.builds.get());
    }
}
