package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_INTEGRATED;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static dev.weft.backend.cuda.Constants.CU_DEVICE_ATTRIBUTE_PCI_BUS_ID;

import dev.weft.DeviceInfo;
import dev.weft.Fp64;
import dev.weft.TileRoute;
import dev.weft.backend.Backend;
import dev.weft.backend.DeviceBuilder;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.DeviceFacts.Languages;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A GPU, as its driver describes it.
 *
 * @param capability ten times the major version, and the minor
 */
record PhysicalDevice(Driver driver, int handle, int capability, DeviceInfo facts, BorrowedCompiler openCl) {
    static final int LEAST_CAPABILITY = 75;
    static final int WARP = 32;

    private static final int LONGEST_NAME = 256;

    static PhysicalDevice describe(Driver driver, int ordinal, List<Backend> installed) {
        int handle = (int) driver.ask(Cu.cuDeviceGet, ordinal);
        IntUnaryOperator attribute = name -> (int) driver.ask(Cu.cuDeviceGetAttribute, name, handle);
        long memory = driver.ask(Cu.cuDeviceTotalMem_v2, handle);
        DeviceInfo facts = new DeviceBuilder(
                        "cuda:" + ordinal, name(driver, handle), "CUDA " + versionText(driver.version()))
                .gpu(attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_INTEGRATED) == 0)
                .fp64(Fp64.NATIVE)
                .hasExactFloats(true)
                .hasInt64Atomics(true)
                .guaranteesProgress(true)
                .subGroupSizes(List.of(WARP))
                .computeUnits(attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))
                .groupLimits(
                        attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                        attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                        attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                        attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z))
                .memoryLimits(
                        memory, memory, attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN))
                .build();
        int capability = 10 * attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                + attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        BorrowedCompiler openCl =
                new BorrowedCompiler(installed, facts.name(), attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID));
        return new PhysicalDevice(
                driver,
                handle,
                capability,
                ((DeviceFacts) facts)
                        .taking(new Languages(List.of(), openCl::support, false))
                        .multiplyingBy(tensorCores(capability)),
                openCl);
    }

    /** No later GPU has Hopper's instructions. */
    private static List<TileRoute> tensorCores(int capability) {
        return capability == 90
                ? List.of(TileRoute.WGMMA, TileRoute.MMA_SYNC)
                : capability >= 80 ? List.of(TileRoute.MMA_SYNC) : List.of();
    }

    private static String name(Driver driver, int handle) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(LONGEST_NAME + 1);
            driver.check(driver.call(Cu.cuDeviceGetName, name.address(), LONGEST_NAME, handle), Cu.cuDeviceGetName);
            return name.getString(0);
        }
    }

    static String versionText(int version) {
        return version / 1000 + "." + version % 1000 / 10;
    }

    /** What code in the cache must have been made for. */
    String identity() {
        return facts.driver() + " " + Release.TEXT + " sm_" + capability;
    }

    /** The API's version stays the same when the compiler is mended, but Linux tells the driver's release. */
    private static final class Release {
        static final String TEXT = read();

        private static String read() {
            try {
                return Files.readString(Path.of("/proc/driver/nvidia/version"));
            } catch (IOException absent) {
                return "";
            }
        }
    }

    /** Whether the steps of quick division and square root are those that the assembler takes for this GPU. */
    boolean hasQuickArithmetic() {
        return capability < 130;
    }
}
