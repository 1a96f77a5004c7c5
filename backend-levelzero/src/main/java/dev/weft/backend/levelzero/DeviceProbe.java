package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceInfo;
import dev.weft.Fp64;
import dev.weft.backend.DeviceBuilder;
import dev.weft.backend.common.intel.IntelGpus;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.DeviceFacts.Languages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Asks a driver about one device. */
final class DeviceProbe {
    private static final long INTEL = 0x8086;
    private static final int DEVICE_INTEGRATED = 1;
    private static final int GROUP_COMPUTE = 1;
    private static final int MODULE_FP64 = 1 << 1;
    private static final int MODULE_INT64_ATOMICS = 1 << 2;
    private static final int FP_DENORM = 1;
    private static final int FP_ROUNDED_DIVIDE_SQRT = 1 << 6;
    private static final int FP_SOFT_FLOAT = 1 << 7;
    private static final int ATOMIC_GLOBAL_ADD = 1 << 1;

    /** A {@code ze_driver_extension_properties_t}: a name, then a version. */
    private static final MemoryLayout EXTENSION =
            MemoryLayout.structLayout(MemoryLayout.sequenceLayout(256, JAVA_BYTE), JAVA_INT);

    private final Loader loader;
    private final long driver;
    private final long handle;
    private final Arena arena;
    private final int version;
    private final List<String> extensions;
    private final Fields ip;
    private final Fields atomics;
    private final Fields device;
    private final Fields compute;
    private final Fields module;

    DeviceProbe(Loader loader, long driver, long handle, Arena arena) {
        this.loader = loader;
        this.driver = driver;
        this.handle = handle;
        this.arena = arena;
        version = (int) ask(zeDriverGetProperties, driver, Struct.DRIVER_PROPERTIES.in(arena))
                .get("driverVersion");
        extensions = new Listing(loader, zeDriverGetExtensionProperties, driver)
                .elements(arena, EXTENSION, element -> element).stream()
                        .map(name -> name.getString(0))
                        .toList();
        ip = Struct.DEVICE_IP_VERSION_EXT.in(arena);
        atomics = Struct.FLOAT_ATOMIC_EXT_PROPERTIES.in(arena);
        device = Struct.DEVICE_PROPERTIES.in(arena).chainIf(extensions.contains("ZE_extension_device_ip_version"), ip);
        module = Struct.DEVICE_MODULE_PROPERTIES
                .in(arena)
                .chainIf(extensions.contains("ZE_extension_float_atomics"), atomics);
        compute = Struct.DEVICE_COMPUTE_PROPERTIES.in(arena);
        ask(zeDeviceGetProperties, handle, device);
        ask(zeDeviceGetModuleProperties, handle, module);
        ask(zeDeviceGetComputeProperties, handle, compute);
    }

    private Fields ask(Ze function, long subject, Fields answer) {
        Result.check(loader.call(function, subject, answer.address()), function);
        return answer;
    }

    private List<Fields> list(Ze function, Struct struct) {
        return new Listing(loader, function, handle).elements(arena, struct.layout, struct::at);
    }

    /** Gives nothing for a device that cannot run kernels. */
    Optional<PhysicalDevice> describe(String id) {
        List<Fields> groups = list(zeDeviceGetCommandQueueGroupProperties, Struct.COMMAND_QUEUE_GROUP_PROPERTIES);
        OpenClCCompiler compiler =
                new OpenClCCompiler(new FrontEnd("ocloc", device.getInt("deviceId"), fp64() == Fp64.EMULATED));
        DeviceFacts facts = facts(id, compiler);
        return IntStream.range(0, groups.size())
                .filter(group ->
                        groups.get(group).has("flags", GROUP_COMPUTE) && module.get("spirvVersionSupported") != 0)
                .mapToObj(group -> new PhysicalDevice(
                        loader,
                        driver,
                        handle,
                        facts,
                        version & 0xFFFF,
                        List.of(
                                        facts.name(),
                                        facts.driver(),
                                        device.get("deviceId"),
                                        ip.get("ipVersion"),
                                        module.get("fp64flags"))
                                .toString(),
                        spirvFeatures(),
                        compiler,
                        group,
                        groups.get(group).getInt("numQueues"),
                        perAxis("maxGroupCount").map(compute::get).toList(),
                        device.get("maxMemAllocSize"),
                        extensions.contains("ZE_extension_memory_free_policies"),
                        device.get("timerResolution"),
                        device.getInt("timestampValidBits")))
                .findFirst();
    }

    private DeviceFacts facts(String id, OpenClCCompiler compiler) {
        long memory = list(zeDeviceGetMemoryProperties, Struct.DEVICE_MEMORY_PROPERTIES).stream()
                .mapToLong(bank -> bank.get("totalSize"))
                .sum();
        boolean relaxesLimit = extensions.contains("ZE_experimental_relaxed_allocation_limits");
        String release = "Level Zero " + (version >>> 24) + "." + (version >>> 16 & 0xFF) + "." + (version & 0xFFFF);
        int[] shape = perAxis("maxGroupSize").mapToInt(compute::getInt).toArray();
        DeviceInfo info = new DeviceBuilder(
                        id, device.member("name").getString(0).strip(), release)
                .gpu(!device.has("flags", DEVICE_INTEGRATED))
                .fp64(fp64())
                .hasExactFloats(module.has("fp32flags", FP_DENORM))
                .hasInt64Atomics(module.has("flags", MODULE_INT64_ATOMICS))
                .guaranteesProgress(isIntel())
                .hasNativeBFloat16(extensions.contains("ZE_extension_bfloat16_conversions"))
                .subGroupSizes(Arrays.stream(compute.member("subGroupSizes").toArray(JAVA_INT))
                        .limit(compute.get("numSubGroupSizes"))
                        .boxed()
                        .toList())
                .computeUnits(device.getInt("numSlices")
                        * device.getInt("numSubslicesPerSlice")
                        * device.getInt("numEUsPerSubslice"))
                .groupLimits(compute.getInt("maxTotalGroupSize"), shape[0], shape[1], shape[2])
                .memoryLimits(
                        memory,
                        relaxesLimit ? memory : device.get("maxMemAllocSize"),
                        compute.get("maxSharedLocalMemory"))
                .build();
        return ((DeviceFacts) info)
                .taking(new Languages(
                        Languages.spirvUpTo(module.getInt("spirvVersionSupported") & 0xFFFF), compiler::support, false))
                .multiplyingBy(
                        isIntel()
                                ? IntelGpus.matrixUnits((int) ip.get("ipVersion"), device.getInt("deviceId"))
                                : List.of());
    }

    private static Stream<String> perAxis(String member) {
        return Stream.of(member + "X", member + "Y", member + "Z");
    }

    private boolean isIntel() {
        return device.get("vendorId") == INTEL;
    }

    /** Emulation may show in the flags of {@code double} alone. */
    private Fp64 fp64() {
        boolean soft = module.has("fp64flags", FP_SOFT_FLOAT);
        if (!soft && !module.has("flags", MODULE_FP64)) {
            return Fp64.NONE;
        } else if (isIntel()) {
            return IntelGpus.fp64(soft, (int) ip.get("ipVersion"), device.getInt("deviceId"));
        }
        return soft ? Fp64.EMULATED : Fp64.NATIVE;
    }

    private Set<SpirvFeature> spirvFeatures() {
        Set<SpirvFeature> features = EnumSet.of(SpirvFeature.SUB_GROUPS, SpirvFeature.NO_WRAP);
        if (atomics.has("fp32Flags", ATOMIC_GLOBAL_ADD)) {
            features.add(SpirvFeature.FLOAT_ADD);
        }
        if (atomics.has("fp64Flags", ATOMIC_GLOBAL_ADD) && fp64() == Fp64.NATIVE) {
            features.add(SpirvFeature.DOUBLE_ADD);
        }
        // Intel's compiler rounds correctly when told to, though on Arc the driver does not say so.
        if (isIntel() || module.has("fp32flags", FP_ROUNDED_DIVIDE_SQRT)) {
            features.add(SpirvFeature.ROUNDED_DIVISION);
        }
        if (fp64() == Fp64.EMULATED) {
            features.add(SpirvFeature.EMULATED_FP64);
        }
        return features;
    }

    /** A function that is called once for a count and again for the elements, with the arguments that come before those. */
    static final class Listing {
        private final Loader loader;
        private final Ze function;
        private final long[] owner;

        Listing(Loader loader, Ze function, long... owner) {
            this.loader = loader;
            this.function = function;
            this.owner = owner;
        }

        List<Long> handles() {
            try (Arena arena = Arena.ofConfined()) {
                return elements(arena, JAVA_LONG, element -> element).stream()
                        .map(handle -> handle.get(JAVA_LONG, 0))
                        .toList();
            }
        }

        /** {@code prepare} sees each element before the driver fills it. */
        <T> List<T> elements(Arena arena, MemoryLayout layout, Function<MemorySegment, T> prepare) {
            MemorySegment count = arena.allocate(JAVA_INT);
            call(count, MemorySegment.NULL);
            MemorySegment array = arena.allocate(layout, count.get(JAVA_INT, 0));
            List<T> elements = array.elements(layout).map(prepare).toList();
            call(count, array);
            return elements;
        }

        private void call(MemorySegment count, MemorySegment array) {
            LongStream arguments =
                    LongStream.concat(LongStream.of(owner), LongStream.of(count.address(), array.address()));
            Result.check(loader.call(function, arguments.toArray()), function);
        }
    }
}
