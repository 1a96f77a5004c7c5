package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelVersion;
import dev.weft.LaunchPlan;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a plan tells of a kernel's checks, optimisations, code and registers. */
class KernelVersionsTest {
    @Kernel
    static void gather(WorkItem it, IntArray places, IntArray from, IntArray to) {
        to.set(it.index(), from.get(places.get(it.index())));
    }

    @Kernel
    static void hash(WorkItem it, IntArray from, IntArray to) {
        int hashed = it.x() * 0x61c88647;
        to.set(it.index(), from.get(hashed));
    }

    private static List<String> names(LaunchPlan plan) {
        return plan.versions().stream().map(KernelVersion::name).toList();
    }

    @Test
    void eachCheckHasItsReason() {
        try (Device device = Device.open("cpu", DeviceOptions.defaults())) {
            List<KernelVersion> gather =
                    KernelVersionsTestKernels.gatherPlan(device).versions();
            String loaded =
                    "the index into from at KernelVersionsTest.java:\\d+: it depends on what is loaded from places";
            assertLinesMatch(
                    List.of(
                            "the index into places at .*: a twin drops it.*",
                            loaded,
                            "the index into to at .*: a twin drops it.*"),
                    gather.getFirst().checks());
            assertLinesMatch(List.of(loaded), gather.getLast().checks());
            assertLinesMatch(
                    List.of("the index into from at .*: the host cannot prove it.*"),
                    KernelVersionsTestKernels.hashPlan(device)
                            .versions()
                            .getLast()
                            .checks());
        }
    }

    @Test
    void onlyTheVersionsThatTheDeviceMayRunAreListed() {
        DeviceOptions plain = DeviceOptions.defaults();
        try (Device usual = Device.open("cpu", plain);
                Device without = Device.open("cpu", plain.with(DevicePolicy.NO_SHORTCUTS, true))) {
            assertEquals(List.of("as written", "proved twin"), names(WorkKernels.addPlan(usual)));
            assertEquals(List.of("as written"), names(WorkKernels.addPlan(without)));
        }
    }

    @Test
    void theCodeOutlivesTheDevice() {
        KernelVersion twin;
        try (Device device = Device.open("cpu", DeviceOptions.defaults())) {
            twin = WorkKernels.addPlan(device).versions().getLast();
        }
        assertTrue(new String(twin.code("ptx"), StandardCharsets.UTF_8).contains(".entry"));
        assertTrue(twin.toString().startsWith("Work.add, proved twin\n  Check: none"), twin::toString);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> twin.code("java"))
                .getMessage()
                .contains("_KernelCode.java"));
        assertTrue(assertThrows(IllegalArgumentException.class, () -> twin.optimisations("cuda"))
                .getMessage()
                .contains("[java, lanes, opencl-c, ptx, spir-v]"));
    }

    @DeviceTest
    void aDriverSaysWhatItCanOfTheVersionThatItBuilt(Device device) {
        List<KernelVersion> versions = WorkKernels.addPlan(device).versions();
        KernelVersion built = versions.getLast();
        String id = device.info().id();
        assertEquals(id.startsWith("cuda"), built.registers().orElse(0) > 0);
        assertEquals(id.matches("(cuda|levelzero).*"), built.privateBytes().isPresent());
        assertEquals(
                built.name().equals("tuned twin"),
                built.optimisations("ptx").containsAll(List.of("jam-items", "vectorize-accesses")),
                built::toString);
        for (KernelVersion other : versions.subList(0, versions.size() - 1)) {
            assertFalse(other.privateBytes().isPresent());
            assertFalse(other.optimisations("ptx").contains("jam-items"));
        }
    }
}
