package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.Fp64;
import dev.weft.backend.Backend;
import dev.weft.backend.DeviceBuilder;
import dev.weft.backend.DriverDevice;
import dev.weft.internal.driver.BrokenBackendException;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.DeviceFacts.Kind;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceCatalogTest {
    private static final Backend CPU = new Listed("cpu", () -> List.of(facts("cpu", Kind.CPU)));
    private static final Backend GPUS = new Listed(
            "wide",
            () -> List.of(
                    facts("wide:0", Kind.CPU),
                    facts("wide:1", Kind.INTEGRATED_GPU),
                    facts("wide:2", Kind.DISCRETE_GPU),
                    facts("wide:3", Kind.DISCRETE_GPU)));

    private record Listed(String name, int preference, Supplier<List<DeviceFacts>> listing) implements Backend {
        Listed(String name, Supplier<List<DeviceFacts>> listing) {
            this(name, 0, listing);
        }

        @Override
        public List<DeviceFacts> devices(DeviceOptions options) {
            return listing.get();
        }

        @Override
        public DriverDevice open(DeviceInfo device, DeviceOptions options) {
            return new FakeDriver();
        }
    }

    private static DeviceFacts facts(String id, Kind kind) {
        return FakeDriver.facts(id, kind, Fp64.NATIVE, List.of(1));
    }

    private static DeviceCatalog catalog(Backends backends) {
        return new DeviceCatalog(backends, DeviceOptions.defaults());
    }

    private static String opened(String variable, Backend... backends) {
        try (Device device = catalog(new Backends(List.of(backends), List.of())).openDefault(variable)) {
            return device.info().id();
        }
    }

    @ParameterizedTest
    @CsvSource({", wide:2", "'  ', wide:2", "' CPU ', cpu", "WIDE:1, wide:1"})
    void takesTheVariableElseTheBestGpu(String variable, String id) {
        assertEquals(id, opened(variable, CPU, GPUS));
    }

    @Test
    void prefersCpuToADriverForTheSameCores() {
        assertEquals("cpu", opened(null, CPU, new Listed("a", () -> List.of(facts("a:0", Kind.CPU)))));
    }

    private static Backend withGpu(String backend, String name, long memory) {
        DeviceFacts model = facts(backend + ":0", Kind.DISCRETE_GPU);
        return new Listed(
                backend,
                () -> List.of(new DeviceFacts(
                        model.id(),
                        name,
                        model.driver(),
                        model.kind(),
                        model.fp64(),
                        true,
                        true,
                        true,
                        model.subGroupSizes(),
                        1,
                        model.maxGroupSize(),
                        model.maxGroupShape(),
                        0,
                        memory,
                        memory,
                        false,
                        model.languages(),
                        model.tileRoutes(),
                        model.firstTileRoute(),
                        Set.of())));
    }

    @ParameterizedTest
    @CsvSource({"Arc, levelzero:0", "Other, opencl:0"})
    void aGpuThatTwoBackEndsListGoesToLevelZeroWhateverTheySayOfItsMemory(String second, String id) {
        assertEquals(id, opened(null, withGpu("levelzero", "Arc", 1 << 20), withGpu("opencl", second, 2 << 20)));
    }

    private static Backend withGpus(String backend, int preference, String... names) {
        return new Listed(
                backend,
                preference,
                () -> IntStream.range(0, names.length)
                        .mapToObj(i -> (DeviceFacts) new DeviceBuilder(backend + ":" + i, names[i], "driver")
                                .gpu(true)
                                .groupLimits(1, 1, 1, 1)
                                .memoryLimits(1, 1, 0)
                                .build())
                        .toList());
    }

    @Test
    void eachGpuCountsOnceUnderThePreferredBackEnd() {
        List<Backend> backends =
                List.of(CPU, withGpus("general", 0, "Other", "Twin", "Twin"), withGpus("vendors", 1, "Twin", "Twin"));
        assertEquals(
                List.of("general:0", "vendors:0", "vendors:1"),
                catalog(new Backends(backends, List.of())).gpus().stream()
                        .map(DeviceFacts::id)
                        .toList());
    }

    @Test
    void aMisspeltNameListsTheDevices() {
        assertEquals(
                "WEFT_DEVICE is 'cup', which is not a device. The devices are: cpu (Fake).",
                assertThrows(IllegalArgumentException.class, () -> opened("cup", CPU))
                        .getMessage());
    }

    @Test
    void looserArithmeticIsNeverSilent() {
        Backend loose = new Listed("a", () -> List.of(FakeDriver.facts("a:0", Kind.CPU, Fp64.NONE, List.of(1), false)));
        assertEquals(List.of(), Warnings.during(() -> opened("cpu", CPU, loose)));
        assertLinesMatch(List.of("a:0 .* may differ from Java's."), Warnings.during(() -> opened("a:0", CPU, loose)));
    }

    @Test
    void aGpuThatFlushesSubnormalsIsTakenOnlyIfNamed() {
        DeviceFacts gpu = FakeDriver.facts("b:0", Kind.DISCRETE_GPU, Fp64.NONE, List.of(1), false);
        Backend flushing = new Listed("b", () -> List.of(gpu));
        Backend modest = new Listed("c", () -> List.of(facts("c:0", Kind.INTEGRATED_GPU)));
        assertLinesMatch(List.of("b:0 .* flushes subnormal .* set WEFT_DEVICE=b:0 .*"), Warnings.during(() -> {
            assertEquals("cpu", opened(null, CPU, flushing));
            assertEquals("c:0", opened(null, CPU, flushing, modest));
        }));
        assertEquals("b:0", opened("b:0", CPU, flushing, modest));
    }

    @Test
    void aNamedDeviceLoadsNoOtherDriver() {
        assertEquals("cpu", opened("cpu", CPU, new Listed("a", () -> {
            throw new AssertionError("Loaded for nothing");
        })));
    }

    @Test
    void aBrokenDriverHidesNoOtherAndIsNeverReplaced() {
        Backend broken = new Listed("broken", () -> {
            throw new UnsatisfiedLinkError("A broken driver, on purpose");
        });
        assertEquals("wide:2", opened(null, broken, CPU, GPUS));
        assertThrows(DeviceException.class, () -> opened("broken:0", broken, CPU, GPUS));
    }

    @Test
    void aBrokenBackEndIsAnErrorOnlyWhereItWouldLeaveTheDefaultOnCpu() {
        Backend broken = new Listed("broken", () -> {
            throw new BrokenBackendException("A jar is missing. Add it.", new LinkageError());
        });
        assertEquals(
                "Cannot tell whether there is a GPU. A jar is missing. Add it."
                        + " To run without one, set WEFT_DEVICE=cpu or call Device.open(\"cpu\").",
                assertThrows(DeviceException.class, () -> opened(null, broken, CPU))
                        .getMessage());
        assertEquals("cpu", opened("cpu", broken, CPU));
        assertEquals(
                List.of("A jar is missing. Add it."),
                Warnings.during(() -> assertEquals("wide:2", opened(null, broken, CPU, GPUS))));
    }

    @Test
    void aDriverThatFailsIsNoBreakage() {
        Backend old = new Listed("old", () -> {
            throw new DeviceException("The driver is too old.");
        });
        assertLinesMatch(
                List.of(".*The driver is too old."),
                Warnings.during(() -> assertEquals("cpu", opened(null, old, CPU))));
    }

    @Test
    void aBackEndWithNoDeviceSaysWhy() {
        Backend empty = new Listed("a", List::of);
        assertEquals(
                List.of("a has no device. Its driver is missing or found no hardware."),
                catalog(new Backends(List.of(empty, CPU), List.of())).absences());
        assertEquals(
                "WEFT_DEVICE is 'a:0', which is not a device. The devices are: cpu (Fake). a has no device. Its driver is missing or found no hardware.",
                assertThrows(IllegalArgumentException.class, () -> opened("a:0", CPU, empty))
                        .getMessage());
    }

    public static class Sound implements Backend {
        @Override
        public String name() {
            return "cpu";
        }

        @Override
        public List<? extends DeviceInfo> devices(DeviceOptions options) {
            return CPU.devices(options);
        }

        @Override
        public DriverDevice open(DeviceInfo device, DeviceOptions options) {
            return new FakeDriver();
        }
    }

    public static final class Unconstructible extends Sound {
        public Unconstructible() {
            throw new UnsatisfiedLinkError("on purpose");
        }
    }

    @Test
    void aBackEndThatCannotBeConstructedHidesNoOther(@TempDir Path folder) throws IOException {
        Path list = Files.createDirectories(folder.resolve("META-INF/services")).resolve(Backend.class.getName());
        Files.write(list, List.of("absent.Backend", Unconstructible.class.getName(), Sound.class.getName()));
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            List<String> warnings = Warnings.during(() -> {
                DeviceCatalog catalog = catalog(Backends.load(loader));
                assertTrue(catalog.list().contains(facts("cpu", Kind.CPU)));
                assertTrue(catalog.absences().get(1).contains("on purpose"));
                String refusal = assertThrows(DeviceException.class, () -> catalog.openDefault(null))
                        .getMessage();
                assertTrue(refusal.contains("absent.Backend") && refusal.contains("on purpose"), refusal);
            });
            assertLinesMatch(List.of(".*absent.Backend.*", ".*Unconstructible.*on purpose.*"), warnings);
        }
    }
}
