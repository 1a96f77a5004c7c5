package dev.weft.internal.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.internal.device.FakeDriver;
import dev.weft.internal.device.FakeKernel;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.Launch;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PlannerTest {
    @AutoClose
    private final Device device = new FakeDriver().open();

    private LaunchPlan plan(Range range, Consumer<KernelDescription> description) {
        return Launch.plan(new FakeKernel(description), device, range);
    }

    private List<Integer> shape(Range range) {
        LaunchPlan plan = plan(range, kernel -> kernel.uses(Feature.GROUPS, "Foo.java", 10));
        return List.of(plan.groupSizeX(), plan.groupSizeY(), plan.groupSizeZ());
    }

    private String refusal(Range range, Consumer<KernelDescription> description) {
        return assertThrows(IllegalArgumentException.class, () -> plan(range, description))
                .getMessage();
    }

    @Test
    void choosesGroupsOf256WithXFirst() {
        assertEquals(List.of(256, 1, 1), shape(Range.of(13)));
        assertEquals(List.of(256, 1, 1), shape(Range.of(4096, 4096)));
        assertEquals(List.of(64, 4, 1), shape(Range.of(37, 101)));
        assertEquals(List.of(4, 8, 8), shape(Range.of(3, 8, 100)));
        assertEquals(List.of(1, 1, 64), shape(Range.of(1, 1, 1000)));
        assertEquals(List.of(256, 1, 1), shape(Range.ofGroups(2, 3)));
        assertEquals(List.of(7, 3, 1), shape(Range.of(100).groupSize(7, 3)));
    }

    private String workItemShape(Range range, int width) {
        LaunchPlan plan = plan(range, kernel -> kernel.groupWidth(width));
        return plan.groupSizeX() + " " + plan.groupSizeY() + " " + plan.groupSizeZ();
    }

    @Test
    void aWorkItemKernelGetsTheWidthThatItStates() {
        assertEquals("256 1 1", workItemShape(Range.of(4096, 4096), 0));
        assertEquals("32 8 1", workItemShape(Range.of(4096, 4096), 32));
        assertEquals("16 4 4", workItemShape(Range.of(4096, 4, 100), 16));
        assertEquals("128 2 1", workItemShape(Range.of(4096, 2), 32));
        assertEquals("256 1 1", workItemShape(Range.of(4096), 32));
        assertEquals("256 1 1", workItemShape(Range.ofGroups(9, 9), 32));
    }

    @Test
    void aSmallRangeGetsTwoGroupsForEachComputeUnit() {
        assertEquals("256 1 1", workItemShape(Range.of(2048), 0));
        assertEquals("128 1 1", workItemShape(Range.of(1024), 0));
        assertEquals("16 1 1", workItemShape(Range.of(13), 0));
        assertEquals("32 4 1", workItemShape(Range.of(32, 32), 0));
    }

    @Test
    void awkwardRowsGetNarrowerGroups() {
        assertEquals("64 4 1", workItemShape(Range.of(270, 1000), 0));
        assertEquals("64 4 1", workItemShape(Range.of(289, 1000), 0));
        assertEquals("32 8 1", workItemShape(Range.of(70, 1000), 0));
        assertEquals("256 1 1", workItemShape(Range.of(1000, 1000), 0));
        assertEquals("256 1 1", workItemShape(Range.of(2100, 1), 0));
    }

    @Test
    void reportsTheSubGroupSizeRequestedAndTheOneUsed() {
        LaunchPlan free = plan(Range.of(1), _ -> {});
        assertEquals(OptionalInt.empty(), free.subGroupSize());
        assertEquals(8, free.actualSubGroupSize());
        LaunchPlan pinned = plan(Range.of(1), kernel -> kernel.uses(Feature.SUB_GROUPS, "Foo.java", 11));
        assertEquals(OptionalInt.of(16), pinned.subGroupSize());
        assertEquals(16, pinned.actualSubGroupSize());
    }

    @Test
    void anOversizedGroupIsRefusedWithTheLimit() {
        assertEquals(
                "Foo.bar cannot run in groups of 65536 x 65536: the limit on fake:0 (Fake) is 1024 items.",
                refusal(Range.of(1).groupSize(65536, 65536), _ -> {}));
        assertEquals(
                "Foo.bar cannot run in groups of 1 x 1 x 128: the limit along z on fake:0 (Fake) is 64 items.",
                refusal(Range.of(1).groupSize(1, 1, 128), _ -> {}));
        assertEquals(
                "Foo.bar cannot run in groups of 1024: this kernel's limit on fake:0 (Fake) is 512 items.",
                refusal(Range.of(1), kernel -> kernel.groupSize(1024, 1, 1)));
    }

    @Test
    void theRangeAndTheAnnotationMustAgree() {
        assertEquals(
                64,
                plan(Range.of(9, 9).groupSize(8, 8), kernel -> kernel.groupSize(8, 8, 1))
                        .groupSize());
        assertEquals(
                "Foo.bar is declared with groups of 8 x 8, but the range asks for groups of 64.",
                refusal(Range.of(9, 9).groupSize(64), kernel -> kernel.groupSize(8, 8, 1)));
    }

    @Test
    void onlyAKernelThatCallsXIsHeldToAnInt() {
        Consumer<KernelDescription> callsX = kernel -> kernel.uses(Feature.INT_X, "Foo.java", 13);
        assertEquals(256, plan(Range.of(1L << 40), _ -> {}).groupSize());
        assertEquals(256, plan(Range.of(Integer.MAX_VALUE), callsX).groupSize());
        assertTrue(refusal(Range.of(1L << 31), callsX).contains("Foo.java:13"));
        assertTrue(refusal(Range.ofGroups(1L << 23), callsX).contains("Foo.java:13"));
    }

    @Test
    void negativeAndOverflowingRangesAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> Range.of(4, -1));
        assertThrows(IllegalArgumentException.class, () -> Range.of(1, 1L << 31));
        assertThrows(IllegalArgumentException.class, () -> Range.of(1L << 32, 1 << 16, 1 << 16));
        assertThrows(IllegalArgumentException.class, () -> Range.of(Long.MAX_VALUE));
        assertThrows(IllegalArgumentException.class, () -> Range.of(1).groupSize(0));
        assertTrue(refusal(Range.ofGroups(1L << 60), _ -> {}).contains("more than 2^61 items"));
        assertTrue(refusal(Range.ofGroups(1, 1 << 30).groupSize(1, 4), _ -> {}).contains("y and z"));
    }

    @Test
    void aMissingFeatureIsRefusedWithTheLineThatUsesIt() {
        for (Feature feature : List.of(Feature.FP64, Feature.INT64_ATOMICS)) {
            String message = assertThrows(
                            UnsupportedKernelException.class,
                            () -> plan(Range.of(1), kernel -> kernel.uses(feature, "Helper.java", 77)))
                    .getMessage();
            assertTrue(message.matches("Foo.bar uses .* at Helper.java:77, but fake:0 \\(Fake\\) has no .*"), message);
        }
    }
}
