package dev.weft.backend.opencl;

import static org.lwjgl.opencl.AMDDeviceAttributeQuery.CL_DEVICE_WAVEFRONT_WIDTH_AMD;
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
import dev.weft.TileRoute;
import dev.weft.backend.DeviceBuilder;
import dev.weft.backend.common.intel.IntelGpus;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.opencl.Quirks.Division;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.DeviceFacts.Kind;
import dev.weft.internal.driver.DeviceFacts.Languages;
import dev.weft.internal.driver.OpenClCFacts;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.Platform;

/** Asks a driver about one device. This is the only class that knows vendors. */
final class DeviceProbe {
    private static final long INTEL = 0x8086;

    /** From {@code cl_amd_device_attribute_query}: 9 for Vega and CDNA, 10 and up for RDNA. */
    private static final int CL_DEVICE_GFXIP_MAJOR_AMD = 0x404A;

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
    private final boolean isAmd;
    private final boolean isRusticl;
    private final boolean isIntel;
    private final boolean isIntelCpu;

    DeviceProbe(long platformHandle, long deviceHandle) {
        this.platformHandle = platformHandle;
        this.deviceHandle = deviceHandle;
        platform = Query.of(CL10::nclGetPlatformInfo, platformHandle);
        device = Query.of(CL10::nclGetDeviceInfo, deviceHandle);
        version = device.text(CL_DEVICE_VERSION);
        extensions = Set.copyOf(List.of(device.text(CL_DEVICE_EXTENSIONS).split("\\s+")));
        vendor = device.number(CL_DEVICE_VENDOR_ID);
        // A simulator claims every type.
        isGpu = (device.number(CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
        // By the platform, since Rusticl and PoCL also drive other makers' GPUs, and in their own ways.
        String driver = platform.text(CL_PLATFORM_NAME);
        isPocl = driver.equals("Portable Computing Language");
        isNvidia = driver.startsWith("NVIDIA");
        isAmd = driver.equals("AMD Accelerated Parallel Processing");
        isRusticl = driver.equals("rusticl");
        isIntel = driver.startsWith("Intel");
        isIntelCpu = !isGpu && isIntel;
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
        long[] shape = device.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES);
        DeviceBuilder builder = new DeviceBuilder(
                        id,
                        device.text(CL_DEVICE_NAME),
                        platform.text(CL_PLATFORM_NAME) + " " + device.text(CL_DRIVER_VERSION))
                .fp64(fp64())
                .hasExactFloats(floatsHave(CL_FP_DENORM))
                .hasInt64Atomics(hasInt64Atomics())
                .guaranteesProgress(guaranteesProgress())
                .hasNativeBFloat16(extensions.contains("cl_intel_bfloat16_conversions"))
                .subGroupSizes(subGroupSizes(subGroups))
                .computeUnits((int) device.number(CL_DEVICE_MAX_COMPUTE_UNITS))
                .groupLimits(
                        asInt(device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)),
                        asInt(shape[0]),
                        asInt(shape[1]),
                        asInt(shape[2]))
                .memoryLimits(
                        device.number(CL_DEVICE_GLOBAL_MEM_SIZE),
                        device.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                        device.number(CL_DEVICE_LOCAL_MEM_SIZE));
        DeviceFacts facts = ((DeviceFacts)
                        (isGpu ? builder.gpu(device.number(CL_DEVICE_HOST_UNIFIED_MEMORY) == 0) : builder).build())
                .taking(new Languages(spirvVersions(), this::openClC, subGroups == SubGroups.CUT))
                .multiplyingBy(matrixUnits());
        boolean followsAddresses = isIntelCpu || (isNvidia && Platform.get() == Platform.LINUX);
        Quirks quirks = new Quirks(
                subGroups,
                options(facts),
                preamble(subGroups),
                fencesDevice(),
                isAmd || device.number(CL_DEVICE_ADDRESS_BITS) < Long.SIZE ? 0xFFFF_FFFFL : Long.MAX_VALUE,
                division(),
                hasQuickArithmetic(),
                /* commitsLazily= */ facts.kind() == Kind.DISCRETE_GPU,
                /* needsFlush= */ !isNvidia,
                /* understatesGroupSize= */ isNvidia,
                isNvidia ? Integer.MAX_VALUE : Long.MAX_VALUE,
                /* cachesBuilds= */ isPocl,
                /* installsCrashHandlers= */ isIntelCpu,
                /* skipsIdleLanes= */ isIntelCpu,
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
        // ROCm's devices say 2.0, but its platform is 2.1.
        boolean hasCoreSubGroupQuery = isAtLeast("2.1") || isRocm();
        return new PhysicalDevice(
                platformHandle, deviceHandle, facts, quirks, identity, hasCoreSubGroupQuery, new AtomicLong());
    }

    /** AMD's driver with its LLVM compiler, as against the older ones. */
    private boolean isRocm() {
        return isAmd && isGpu && device.text(CL_DRIVER_VERSION).contains(",LC)");
    }

    /** The prelude takes the minimum, the maximum and the bitwise operations from the second, and reads with one. */
    private boolean hasInt64Atomics() {
        return isNvidia
                || extensions.containsAll(List.of("cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"));
    }

    /**
     * OpenCL has no query for this, and it is a matter of the driver as much as of the hardware. So only these are
     * trusted: the makers' own drivers, and PoCL's threads. Without a fence, a group could not use what it waited for.
     */
    private boolean guaranteesProgress() {
        return (isNvidia || isRocm() || isIntel || (isPocl && !isGpu)) && fencesDevice();
    }

    /** {@code mem_fence}, which is all that OpenCL C 1.2 has, need not reach past a group. */
    private boolean fencesDevice() {
        return isNvidia
                || switch (language()) {
                    case "3.0" ->
                        isRusticl
                                || features()
                                        .containsAll(List.of(
                                                "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_scope_device"));
                    case "2.0" -> true;
                    default -> false;
                };
    }

    private List<String> preamble(SubGroups subGroups) {
        List<String> files = new ArrayList<>();
        if (isRusticl && !isGpu && subGroups != SubGroups.NONE) {
            files.add("llvmpipe.cl");
        }
        if (isRusticl) {
            files.add("rusticl.cl");
        }
        if (subGroups == SubGroups.CUT) {
            files.addAll(List.of(isRusticl ? "khr-waves.cl" : "rocm-waves.cl", "cut-waves.cl"));
        }
        return List.copyOf(files);
    }

    /** Intel's CPU runtime does not claim correct rounding, but divides with the processor's own instructions. */
    private Division division() {
        if (floatsHave(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)) {
            return Division.ROUNDED_IF_ASKED;
        }
        return isIntelCpu ? Division.ROUNDED : Division.LOOSE;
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

    private List<TileRoute> matrixUnits() {
        return isGpu
                        && extensions.contains("cl_intel_device_attribute_query")
                        && !spirvVersions().isEmpty()
                ? IntelGpus.matrixUnits(
                        (int) device.number(CL_DEVICE_IP_VERSION_INTEL), (int) device.number(CL_DEVICE_ID_INTEL))
                : List.of();
    }

    private SubGroups subGroups() {
        if (isNvidia) {
            return SubGroups.NVIDIA;
        } else if (isPocl) {
            // Later versions offer thousands of sizes, and do not honour the one required.
            return SubGroups.NONE;
        } else if (extensions.containsAll(List.of("cl_intel_subgroups", "cl_intel_required_subgroup_size"))) {
            return SubGroups.INTEL;
        } else if (isRocm()) {
            // The instruction that shuffles came with the eighth generation.
            return device.number(CL_DEVICE_GFXIP_MAJOR_AMD) >= 8 ? SubGroups.CUT : SubGroups.NONE;
        }
        // Rusticl has the feature and not the extension, which would promise that sub-groups can wait for each other.
        boolean hasSubGroups =
                extensions.contains("cl_khr_subgroups") || features().contains("__opencl_c_subgroups");
        if (!hasSubGroups || !extensions.contains("cl_khr_subgroup_shuffle")) {
            return SubGroups.NONE;
        }
        return isRusticl && extensions.contains("cl_khr_subgroup_ballot") ? SubGroups.CUT : SubGroups.KHR;
    }

    /** The most lanes that can shuffle with each other, however the driver builds a kernel. */
    private long narrowestWave() {
        if (isRusticl) {
            // It answers Intel's query without listing the extension.
            return Arrays.stream(device.numbers(CL_DEVICE_SUB_GROUP_SIZES_INTEL))
                    .min()
                    .orElse(1);
        }
        // RDNA can be told to run waves of 64, but then shuffles within each half.
        return device.number(CL_DEVICE_GFXIP_MAJOR_AMD) >= 10 ? 32 : device.number(CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    }

    private List<Integer> subGroupSizes(SubGroups subGroups) {
        return switch (subGroups) {
            case NONE -> List.of(1);
            case NVIDIA -> List.of(32);
            case KHR -> List.of();
            case CUT -> {
                int widest = Math.clamp(narrowestWave(), 1, MAX_LANES);
                yield Stream.iterate(1, size -> size <= widest, size -> 2 * size)
                        .toList();
            }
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
        if (fp64() == Fp64.EMULATED) {
            features.add(SpirvFeature.EMULATED_FP64);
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
        if (!language().equals("1.2")) {
            options.addAll(List.of("-cl-std=CL" + language(), "-cl-uniform-work-group-size"));
        }
        // Otherwise Intel's GPU compiler may address a buffer with 32 bits.
        if (isGpu && extensions.contains("cl_intel_device_attribute_query") && facts.maxAllocationBytes() > 1L << 32) {
            options.add("-cl-intel-greater-than-4GB-buffer-required");
        }
        return List.copyOf(options);
    }

    /** The version of OpenCL C that Weft's kernels are built as. */
    private String language() {
        if (isNvidia) {
            return "1.2";
        } else if (openClCVersions().contains("3.0") && !hasBrokenC3Header()) {
            return "3.0";
        }
        return device.text(CL_DEVICE_OPENCL_C_VERSION).startsWith("OpenCL C 2.") ? "2.0" : "1.2";
    }

    /**
     * On a GPU without images, such as the Data Center GPU Max, Intel's driver 22.43 as Debian builds it fails every
     * OpenCL C 3.0 build in its own header. OpenCL C 1.2 costs the later atomics, and fences.
     */
    private boolean hasBrokenC3Header() {
        return isGpu
                && vendor == INTEL
                && device.number(CL_DEVICE_IMAGE_SUPPORT) == 0
                && device.text(CL_DRIVER_VERSION).startsWith("22.");
    }

    private OpenClCSupport openClC() {
        return new OpenClCFacts("", openClCVersions(), features(), extensions, device.text(CL_DEVICE_PROFILE));
    }

    private Set<String> features() {
        return isAtLeast("3.0")
                ? namedVersions(CL_DEVICE_OPENCL_C_FEATURES)
                        .map(NamedVersion::name)
                        .collect(Collectors.toSet())
                : Set.of();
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
