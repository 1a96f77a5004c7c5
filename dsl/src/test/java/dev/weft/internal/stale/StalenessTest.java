package dev.weft.internal.stale;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.UnsupportedKernelException;
import dev.weft.internal.device.FakeDriver;
import dev.weft.internal.device.FakeKernel;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.Launch;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StalenessTest {
    enum Side {
        LEFT,
        RIGHT
    }

    @AutoClose
    private final Device device = new FakeDriver().open();

    private String refusal(Consumer<KernelDescription> description) {
        return refusalOf(new FakeKernel(description));
    }

    private String refusalOf(KernelCode kernel) {
        assertThrows(UnsupportedKernelException.class, () -> Launch.plan(kernel, device));
        return assertThrows(UnsupportedKernelException.class, () -> Launch.plan(kernel, device))
                .getMessage();
    }

    @Test
    void loadsAKernelWhoseDependenciesAreUnchangedAbsentOrWeftsOwn() {
        KernelCode kernel = new FakeKernel(description -> {
            description.dependsOn("example.Helpers", "lerp(float, float)", "abc123");
            description.dependsOn("example.OnlyAtCompileTime", "f()", "1");
            description.dependsOn("dev.weft.Float4", "x()", "of an older release");
            description.dependsOnEnum(Side.class.getName(), "LEFT", "RIGHT");
        });
        assertEquals(256, Launch.plan(kernel, device).groupSize());
    }

    @Test
    void refusesAChangedOrRemovedMember() {
        assertEquals(
                "Foo.bar is stale: TABLE in example.Helpers has changed since the kernel was compiled. Recompile Foo.java.",
                refusal(kernel -> kernel.dependsOn("example.Helpers", "TABLE", "abc123")));
        assertTrue(refusal(kernel -> kernel.dependsOn("example.Helpers", "scale(int)", "999999"))
                .contains("scale(int) in example.Helpers has changed"));
    }

    @Test
    void refusesAClassThatIsNoLongerDeviceCode() {
        assertTrue(refusal(kernel -> kernel.dependsOn(StalenessTest.class.getName(), "f()", "1"))
                .contains("has lost its device code"));
    }

    @Test
    void refusesAReorderedEnum() {
        assertTrue(refusal(kernel -> kernel.dependsOnEnum(Side.class.getName(), Side.RIGHT.name(), Side.LEFT.name()))
                .contains("the constants of " + Side.class.getName() + " have changed"));
    }

    @Test
    void refusesNewerFormats() {
        assertTrue(refusalOf(new FakeKernel(4, _ -> {}, _ -> 0)).contains("kernel format 4"));
        assertTrue(refusal(kernel -> kernel.dependsOn("example.Future", "f()", "1"))
                .contains("'weft-device-code 4'"));
    }
}
