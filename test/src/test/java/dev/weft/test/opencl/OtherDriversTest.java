package dev.weft.test.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.WorkItem;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What Weft promises, builds and refuses on {@link ScriptedDrivers}. Nothing here runs a kernel. */
@EnabledOnOs(OS.LINUX)
class OtherDriversTest {
    private static final String FOLDER = "WEFT_TEST_FOLDER";

    @Kernel
    static void sum(GroupItem it, IntArray x) {
        x.set(it.index(), it.reduceInt(x.get(it.index()), Integer::sum));
    }

    @Kernel
    static void publish(WorkItem it, IntArray x) {
        x.setRelease(it.index(), 1);
    }

    @Kernel
    static void largest(WorkItem it, LongArray x) {
        x.atomicMax(0, it.index());
    }

    private static void assertRefused(Class<? extends Exception> type, String cause, Executable launch) {
        String message = assertThrows(type, launch).getMessage();
        assertTrue(message.contains(cause), message);
    }

    static final class Facts {
        public static void main(String[] args) {
            ScriptedDrivers.install();
            for (Gpu gpu : Gpu.values()) {
                try (Device device = Device.open(gpu.id())) {
                    DeviceInfo info = device.info();
                    System.out.println(gpu + " " + info.subGroupSizes() + " reduces in "
                            + OtherDriversTestKernels.sumPlan(device).actualSubGroupSize()
                            + (info.guaranteesProgress() ? ", progress" : "")
                            + (info.hasInt64Atomics() ? ", 64-bit atomics" : ""));
                }
            }
            try (Device device = Device.open(
                    Gpu.RDNA_ON_RUSTICL.id(), DeviceOptions.defaults().withOpenClSpirv(true))) {
                System.out.println("SPIR-V reduces in "
                        + OtherDriversTestKernels.sumPlan(device).actualSubGroupSize());
            }
        }
    }

    @Test
    void factsFollowTheDriverAndNotTheVendor() throws Exception {
        assertEquals("""
                RDNA_ON_ROCM [1, 2, 4, 8, 16, 32] reduces in 32, progress, 64-bit atomics
                CDNA_ON_ROCM [1, 2, 4, 8, 16, 32, 64] reduces in 32, progress, 64-bit atomics
                RDNA_ON_RUSTICL [1, 2, 4, 8, 16, 32] reduces in 32
                RDNA_ON_OLDER_RUSTICL [] reduces in 64
                PLAIN [1] reduces in 1
                SPIR-V reduces in 1
                """, ScriptedDrivers.run(Facts.class, Map.of()));
    }

    static final class Refusals {
        public static void main(String[] args) {
            ScriptedDrivers.install();
            try (Device plain = Device.open(Gpu.PLAIN.id())) {
                assertRefused(
                        UnsupportedKernelException.class,
                        "no fence that orders memory across groups",
                        () -> OtherDriversTestKernels.publishPlan(plain));
                assertRefused(
                        UnsupportedKernelException.class,
                        "a 64-bit atomic",
                        () -> OtherDriversTestKernels.largestPlan(plain));
            }
            try (Device rocm = Device.open(Gpu.RDNA_ON_ROCM.id())) {
                LongArray x = LongArray.allocate(rocm, 1);
                OtherDriversTestKernels.largest(rocm, Range.of((1L << 32) - 256), x);
                OtherDriversTestKernels.largest(rocm, Range.of(1 << 20, 1 << 20), x);
                for (int attempt = 0; attempt < 2; attempt++) {
                    assertRefused(
                            IllegalArgumentException.class,
                            "cannot run 4294967296 items along x",
                            () -> OtherDriversTestKernels.largest(rocm, Range.of((1L << 32) - 255), x));
                }
                assertRefused(
                        IllegalArgumentException.class,
                        "is 256 items",
                        () -> OtherDriversTestKernels.largest(
                                rocm, Range.of(512).groupSize(512), x));
            }
        }
    }

    @Test
    void whatADriverCannotDoIsRefusedWithTheCause() throws Exception {
        assertEquals("", ScriptedDrivers.run(Refusals.class, Map.of()));
    }

    static final class Fence {
        public static void main(String[] args) throws IOException {
            ScriptedDrivers drivers = ScriptedDrivers.install();
            try (Device device = Device.open(Gpu.RDNA_ON_OLDER_RUSTICL.id())) {
                OtherDriversTestKernels.publishPlan(device);
            }
            ScriptedDrivers.Build build = drivers.takeBuilds().getFirst();
            Files.writeString(Path.of(System.getenv(FOLDER), "now.cl"), build.source());
            System.out.print(build.options());
        }
    }

    @Test
    void rusticlGetsFencesOfDeviceScopeEvenInKernelsOfFormatOne(@TempDir Path folder) throws Exception {
        String options = ScriptedDrivers.run(Fence.class, Map.of(FOLDER, folder.toString()));
        String now = Files.readString(folder.resolve("now.cl"));
        String old = now.replaceAll("atomic_work_item_fence\\((CLK_[^,]*),.*;", "mem_fence($1);");
        assertTrue(old.contains("mem_fence(CLK_"), old);
        Files.writeString(folder.resolve("old.cl"), old);
        for (String file : List.of("now.cl", "old.cl")) {
            List<String> arguments = new ArrayList<>(List.of("-target", "spir64", "-emit-llvm", "-S", "-o-", file));
            arguments.addAll(List.of(options.split(" ", -1)));
            String code = Tool.CLANG.run(folder, arguments.toArray(String[]::new));
            // Local and global memory, acquire and release, the device.
            assertTrue(code.contains("memory_scope(i32 noundef 3, i32 noundef 4, i32 noundef 2)"), code);
            assertFalse(code.contains("mem_fence"), code);
        }
    }
}
