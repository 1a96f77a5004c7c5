package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.DeviceOptions;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.runtime.FreshJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user is told when NVIDIA's driver is absent, old, full or lost. */
@Tag("cuda")
class DriverErrorsTest {
    @TempDir
    Path folder;

    @Kernel(checked = false)
    static void poke(WorkItem it, long index, IntArray x) {
        x.set(index, 7);
    }

    private static void assertSays(Throwable thrown, String... parts) {
        for (String part : parts) {
            assertTrue(String.valueOf(thrown.getMessage()).contains(part), thrown::toString);
        }
    }

    static final class WithoutADriver {
        public static void main(String[] args) {
            try (Device device = Device.open()) {
                System.out.println(device.info().id());
            }
            System.out.println(assertThrows(IllegalArgumentException.class, () -> Device.open("cuda:0"))
                    .getMessage());
        }
    }

    @Test
    void withNoDriverTheCpuIsOpenedAndTheDeviceIsRefusedWithAdvice() throws IOException, InterruptedException {
        String output =
                FreshJvm.run(WithoutADriver.class, Map.of("LD_LIBRARY_PATH", folder.toString(), "WEFT_DEVICE", ""));
        assumeFalse(output.contains("CUDA_ERROR") || output.startsWith("cuda"), "this machine has NVIDIA's driver");
        assertTrue(
                output.matches("(?s)cpu\n.*libcuda.so.1, is not installed. The CUDA toolkit is not needed.*"), output);
    }

    @Test
    void aNamedDriverMustExist() {
        DeviceOptions options = DeviceOptions.defaults()
                .with("WEFT_CUDA_DRIVER", folder.resolve("none.so").toString());
        assertSays(
                assertThrows(DeviceException.class, () -> Device.open("cuda:0", options)), "none.so", "CUDA's driver");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WEFT_CUDA_DRIVER_VERSION | 11080 | The driver has CUDA 11.8, and Weft needs 12.0. Install release 525
            WEFT_CUDA_CAPABILITY     | 61    | No GPU has compute capability 7.5 or later
            WEFT_CUDA_DEVICES        | 0     | The driver found no GPU
            """)
    void whatCannotBeUsedIsNotListedAndTheRefusalSaysWhy(String variable, String value, String why) throws IOException {
        TestDriver driver = new TestDriver(folder, variable, value);
        assertTrue(Device.list(driver.options).stream()
                .noneMatch(device -> device.id().startsWith("cuda")));
        assertSays(assertThrows(IllegalArgumentException.class, driver::open), why);
    }

    @Test
    void aFullDeviceRefusesAnArrayAndGoesOn() throws IOException {
        int third = 24 << 20;
        try (Device device = new TestDriver(folder, "WEFT_CUDA_MEMORY", "" + (64 << 20)).open()) {
            ByteArray first = ByteArray.allocate(device, third);
            ByteArray second = ByteArray.allocate(device, third);
            second.fill((byte) 5);
            assertSays(
                    assertThrows(DeviceOutOfMemoryException.class, () -> ByteArray.allocate(device, third)), "cuda:0");
            first.close();
            assertEquals(0, ByteArray.allocate(device, third).get(third - 1));
            assertEquals(5, second.get(third - 1));
        }
    }

    @Test
    void aLostContextFailsEveryLaterCallWithItsCauseAndStillCloses() throws IOException {
        TestDriver driver = new TestDriver(folder);
        Device device = driver.open();
        Device other = driver.open();
        IntArray x = IntArray.allocate(device, 1);
        DriverErrorsTestKernels.poke(device, Range.of(1), 1L << 30, x);
        assertSays(
                assertThrows(DeviceException.class, device::synchronize),
                "cuda:0",
                "is lost",
                "CUDA_ERROR_ILLEGAL_ADDRESS");
        assertSays(assertThrows(DeviceException.class, x::toArray), "is lost");
        assertSays(assertThrows(DeviceException.class, () -> IntArray.allocate(other, 1)), "is lost");
        device.close();
        other.close();
    }
}
