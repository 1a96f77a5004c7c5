package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL10.CL_FP_DENORM;
import static org.lwjgl.opencl.CL11.CL_DEVICE_HOST_UNIFIED_MEMORY;
import static org.lwjgl.opencl.CL11.CL_DEVICE_OPENCL_C_VERSION;
import static org.lwjgl.opencl.CL11.CL_FP_SOFT_FLOAT;
import static org.lwjgl.opencl.CL12.CL_DEVICE_DOUBLE_FP_CONFIG;
import static org.lwjgl.opencl.CL12.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
import static org.lwjgl.opencl.CL20.CL_DEVICE_SVM_CAPABILITIES;
import static org.lwjgl.opencl.CL21.CL_DEVICE_IL_VERSION;
import static org.lwjgl.opencl.CL30.CL_DEVICE_OPENCL_C_ALL_VERSIONS;
import static org.lwjgl.opencl.CL30.CL_DEVICE_OPENCL_C_FEATURES;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT;
import static org.lwjgl.opencl.INTELDeviceAttributeQuery.CL_DEVICE_ID_INTEL;
import static org.lwjgl.opencl.INTELDeviceAttributeQuery.CL_DEVICE_IP_VERSION_INTEL;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_DEVICE_SUB_GROUP_SIZES_INTEL;
import static org.lwjgl.opencl.NVDeviceAttributeQuery.CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV;
import static org.lwjgl.opencl.NVDeviceAttributeQuery.CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV;

import dev.weft.Fp64;
import dev.weft.OpenClCSupport;
import dev.weft.backend.gpu.IntelGpus;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.backend.spirv.SpirvFeature;
import dev.weft.backend.support.DeviceFacts;
import dev.weft.backend.support.DeviceFacts.Kind;
import dev.weft.backend.support.Languages;
import dev.weft.backend.support.OpenClCFacts;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.lwjgl.system.Platform;

/** Asks a driver about one device. This is the only class that knows vendors. */
final class DeviceProbe {
    private static final long AMD = 0x1002;
    private static final long NVIDIA = 0x10DE;
    private static final long INTEL = 0x8086;

    /** A ballot is a {@code long}. */
    private static final int MAX_LANES = Long.SIZE;

    /** The size of a {@code cl_name_version}, which starts with the version. */
    private static final int NAME_VERSION_BYTES = 68;

    private static final Pattern SPIRV_VERSION = Pattern.compile("SPIR-V_1\\.(\\d+)");

    private final long platformHandle;
    private final long deviceHandle;
    private final Query platform;
    private final Query device;
    private final String version;
    private final Set<String> extensions;
    private final long vendor;
    private final boolean isGpu;
    private final boolean isPocl;
    private final boolean isNvidia;
    private final boolean isIntelCpu;

    DeviceProbe(long platformHandle, long deviceHandle) {
        this.platformHandle = platformHandle;
        this.deviceHandle = deviceHandle;
        platform = (name, size, value, returned) -> nclGetPlatformInfo(platformHandle, name, size, value, returned);
        device = (name, size, value, returned) -> nclGetDeviceInfo(deviceHandle, name, size, value, returned);
        version = device.text(CL_DEVICE_VERSION);
        extensions = Set.copyOf(List.of(device.text(CL_DEVICE_EXTENSIONS).split("\\s+")));
        vendor = device.number(CL_DEVICE_VENDOR_ID);
        // A simulator claims every type.
        isGpu = (device.number(CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
        isPocl = platform.text(CL_PLATFORM_NAME).equals("Portable Computing Language");
        // By the platform, since other drivers for NVIDIA's GPUs take no PTX.
        isNvidia = platform.text(CL_PLATFORM_NAME).startsWith("NVIDIA");
        isIntelCpu = !isGpu && platform.text(CL_PLATFORM_NAME).startsWith("Intel");
    }

    boolean isUsable() {
        return isAtLeast("1.2")
                && device.number(CL_DEVICE_AVAILABLE) != 0
                && device.number(CL_DEVICE_COMPILER_AVAILABLE) != 0
                && device.number(CL_DEVICE_ENDIAN_LITTLE) != 0
                && (device.text(CL_DEVICE_PROFILE).equals("FULL_PROFILE") || extensions.contains("cles_khr_int64"));
    }

    private boolean isAtLeast(String wanted) {
        return version.compareTo("OpenCL " + wanted) >= 0;
    }

    PhysicalDevice describe(String id) {
        SubGroups subGroups = subGroups();
        DeviceFacts facts = new DeviceFacts(
                id,
                device.text(CL_DEVICE_NAME),
                platform.text(CL_PLATFORM_NAME) + " " + device.text(CL_DRIVER_VERSION),
                kind(),
                fp64(),
                hasExactFloats(),
                extensions.contains("cl_khr_int64_base_atomics") || isNvidia,
                !isGpu || vendor == NVIDIA || vendor == AMD || vendor == INTEL,
                subGroupSizes(subGroups),
                (int) device.number(CL_DEVICE_MAX_COMPUTE_UNITS),
                asInt(device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)),
                Arrays.stream(device.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES))
                        .mapToObj(DeviceProbe::asInt)
                        .toList(),
                device.number(CL_DEVICE_LOCAL_MEM_SIZE),
                device.number(CL_DEVICE_GLOBAL_MEM_SIZE),
                device.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                extensions.contains("cl_intel_bfloat16_conversions"),
                new Languages(spirvVersions(), this::openClC),
                Set.of());
        boolean followsAddresses = isIntelCpu || (isNvidia && Platform.get() == Platform.LINUX);
        Quirks quirks = new Quirks(
                subGroups,
                options(facts),
                floatsHave(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
                hasQuickArithmetic(),
                /* commitsLazily= */ facts.kind() == Kind.DISCRETE_GPU,
                /* needsFlush= */ !isNvidia,
                /* understatesGroupSize= */ isNvidia,
                isNvidia ? Integer.MAX_VALUE : Long.MAX_VALUE,
                /* cachesBuilds= */ isPocl,
                /* installsCrashHandlers= */ isIntelCpu,
                /* reachesPinnedMemory= */ followsAddresses,
                /* packsArguments= */ followsAddresses && hasSharedVirtualMemory(),
                spirvFeatures(subGroups));
        String identity = String.join(
                "\n",
                facts.name(),
                facts.driver(),
                version,
                platform.text(CL_PLATFORM_VERSION),
                device.text(CL_DEVICE_EXTENSIONS));
        return new PhysicalDevice(platformHandle, deviceHandle, facts, quirks, identity, isAtLeast("2.1"));
    }

    /** Intel's CPU runtime does not claim correct rounding, but divides with the processor's own instructions. */
    private boolean hasExactFloats() {
        return floatsHave(CL_FP_DENORM) && (isIntelCpu || floatsHave(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT));
    }

    private boolean hasQuickArithmetic() {
        if (!isNvidia || !extensions.contains("cl_nv_device_attribute_query")) {
            return false;
        }
        long major = device.number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
        return major <= 12 && 10 * major + device.number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) >= 75;
    }

    private boolean hasSharedVirtualMemory() {
        return isAtLeast("2.0") && device.number(CL_DEVICE_SVM_CAPABILITIES) != 0;
    }

    private boolean floatsHave(long capability) {
        return (device.number(CL_DEVICE_SINGLE_FP_CONFIG) & capability) != 0;
    }

    private static int asInt(long limit) {
        return Math.clamp(limit, 1, Integer.MAX_VALUE);
    }

    private Kind kind() {
        if (!isGpu) {
            return Kind.CPU;
        }
        return device.number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 ? Kind.INTEGRATED_GPU : Kind.DISCRETE_GPU;
    }

    private Fp64 fp64() {
        long config = device.number(CL_DEVICE_DOUBLE_FP_CONFIG);
        if (config == 0) {
            return Fp64.NONE;
        }
        boolean soft = (config & CL_FP_SOFT_FLOAT) != 0;
        if (isGpu && extensions.contains("cl_intel_device_attribute_query")) {
            int ipVersion = (int) device.number(CL_DEVICE_IP_VERSION_INTEL);
            return IntelGpus.fp64(soft, ipVersion, (int) device.number(CL_DEVICE_ID_INTEL));
        }
        return soft ? Fp64.EMULATED : Fp64.NATIVE;
    }

    private SubGroups subGroups() {
        if (isNvidia) {
            return SubGroups.NVIDIA;
        } else if (isPocl) {
            // Later versions offer thousands of sizes, and do not honour the one required.
            return SubGroups.NONE;
        } else if (extensions.containsAll(List.of("cl_intel_subgroups", "cl_intel_required_subgroup_size"))) {
            return SubGroups.INTEL;
        }
        return extensions.containsAll(List.of("cl_khr_subgroups", "cl_khr_subgroup_shuffle"))
                ? SubGroups.KHR
                : SubGroups.NONE;
    }

    private List<Integer> subGroupSizes(SubGroups subGroups) {
        return switch (subGroups) {
            case NONE -> List.of(1);
            case NVIDIA -> List.of(32);
            case KHR -> List.of();
            case INTEL ->
                Arrays.stream(device.numbers(CL_DEVICE_SUB_GROUP_SIZES_INTEL))
                        .filter(size -> Long.bitCount(size) == 1 && size <= MAX_LANES)
                        .mapToObj(size -> (int) size)
                        .toList();
        };
    }

    private List<String> spirvVersions() {
        if (!isAtLeast("2.1") || device.number(CL_DEVICE_ADDRESS_BITS) != Long.SIZE) {
            return List.of();
        }
        return SPIRV_VERSION
                .matcher(device.text(CL_DEVICE_IL_VERSION))
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .max(Integer::compare)
                .map(Languages::spirvUpTo)
                .orElse(List.of());
    }

    private Set<SpirvFeature> spirvFeatures(SubGroups subGroups) {
        Set<SpirvFeature> features = EnumSet.noneOf(SpirvFeature.class);
        if (subGroups == SubGroups.INTEL) {
            features.add(SpirvFeature.SUB_GROUPS);
        }
        if (extensions.contains("cl_khr_spirv_no_integer_wrap_decoration")) {
            features.add(SpirvFeature.NO_WRAP);
        }
        if (addsAtomically(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT)) {
            features.add(SpirvFeature.FLOAT_ADD);
        }
        if (addsAtomically(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT)) {
            features.add(SpirvFeature.DOUBLE_ADD);
        }
        return features;
    }

    private boolean addsAtomically(int capabilities) {
        return extensions.contains("cl_ext_float_atomics")
                && (device.number(capabilities) & CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT) != 0;
    }

    private List<String> options(DeviceFacts facts) {
        // Some drivers count their warnings on the standard error stream.
        List<String> options = new ArrayList<>(List.of("-w"));
        if (!isNvidia && openClCVersions().contains("3.0") && !hasBrokenC3Header()) {
            options.addAll(List.of("-cl-std=CL3.0", "-cl-uniform-work-group-size"));
        } else if (!isNvidia && device.text(CL_DEVICE_OPENCL_C_VERSION).startsWith("OpenCL C 2.")) {
            options.addAll(List.of("-cl-std=CL2.0", "-cl-uniform-work-group-size"));
        }
        // Otherwise Intel's GPU compiler may address a buffer with 32 bits.
        if (isGpu && extensions.contains("cl_intel_device_attribute_query") && facts.maxAllocationBytes() > 1L << 32) {
            options.add("-cl-intel-greater-than-4GB-buffer-required");
        }
        return List.copyOf(options);
    }

    /**
     * On a GPU without images, such as the Data Center GPU Max, Intel's driver 22.43 as Debian builds it fails every
     * OpenCL C 3.0 build in its own header. OpenCL C 1.2 costs only the later atomics.
     */
    private boolean hasBrokenC3Header() {
        return isGpu
                && vendor == INTEL
                && device.number(CL_DEVICE_IMAGE_SUPPORT) == 0
                && device.text(CL_DRIVER_VERSION).startsWith("22.");
    }

    private OpenClCSupport openClC() {
        Set<String> features = isAtLeast("3.0")
                ? namedVersions(CL_DEVICE_OPENCL_C_FEATURES)
                        .map(NamedVersion::name)
                        .collect(Collectors.toSet())
                : Set.of();
        return new OpenClCFacts("", openClCVersions(), features, extensions, device.text(CL_DEVICE_PROFILE));
    }

    /** Before OpenCL 3.0, a driver names its newest and takes all before it. */
    private List<String> openClCVersions() {
        if (isAtLeast("3.0")) {
            return namedVersions(CL_DEVICE_OPENCL_C_ALL_VERSIONS)
                    .map(NamedVersion::version)
                    .toList();
        }
        String newest = device.text(CL_DEVICE_OPENCL_C_VERSION);
        return Stream.of("1.0", "1.1", "1.2", "2.0")
                .filter(each -> newest.compareTo("OpenCL C " + each) >= 0)
                .toList();
    }

    private record NamedVersion(String name, String version) {}

    private Stream<NamedVersion> namedVersions(int query) {
        ByteBuffer list = device.bytes(query);
        return IntStream.range(0, list.limit() / NAME_VERSION_BYTES).mapToObj(index -> {
            int at = index * NAME_VERSION_BYTES;
            int packed = list.getInt(at);
            return new NamedVersion(
                    MemorySegment.ofBuffer(list).getString(at + (long) Integer.BYTES),
                    (packed >>> 22) + "." + (packed >>> 12 & 0x3FF));
        });
    }
}
