package dev.weft.test.opencl;

import static org.lwjgl.opencl.AMDDeviceAttributeQuery.CL_DEVICE_WAVEFRONT_WIDTH_AMD;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.CL_DEVICE_HOST_UNIFIED_MEMORY;
import static org.lwjgl.opencl.CL11.CL_DEVICE_OPENCL_C_VERSION;
import static org.lwjgl.opencl.CL12.CL_DEVICE_DOUBLE_FP_CONFIG;
import static org.lwjgl.opencl.CL21.CL_DEVICE_IL_VERSION;
import static org.lwjgl.opencl.CL30.CL_DEVICE_OPENCL_C_ALL_VERSIONS;
import static org.lwjgl.opencl.CL30.CL_DEVICE_OPENCL_C_FEATURES;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_DEVICE_SUB_GROUP_SIZES_INTEL;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** What each of the {@link ScriptedDrivers} answers. ROCm's and Rusticl's answers follow their source code. */
enum Gpu {
    RDNA_ON_ROCM(rocm(11, 32)),
    CDNA_ON_ROCM(rocm(9, 64)),
    RDNA_ON_RUSTICL(rusticl(" cl_khr_subgroup_ballot")),
    RDNA_ON_OLDER_RUSTICL(rusticl("")),
    /** OpenCL 1.2 from a third party, with only the base 64-bit atomics. */
    PLAIN(plain());

    private static final int CL_DEVICE_GFXIP_MAJOR_AMD = 0x404A;
    private static final int EVERY_FLOAT_CAPABILITY = 0xBF;

    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes it.
    final Map<Integer, byte[]> answers;

    Gpu(Map<Integer, byte[]> answers) {
        this.answers = answers;
    }

    @SuppressWarnings("EnumOrdinal") // They are listed in this order.
    String id() {
        return "opencl:" + ordinal();
    }

    private static Map<Integer, byte[]> plain() {
        Map<Integer, byte[]> answers = new HashMap<>();
        answers.put(CL_PLATFORM_NAME, text("Plain"));
        answers.put(CL_PLATFORM_VERSION, text("OpenCL 1.2"));
        answers.put(CL_DEVICE_NAME, text("Radeon"));
        answers.put(CL_DRIVER_VERSION, text("1"));
        answers.put(CL_DEVICE_VERSION, text("OpenCL 1.2 "));
        answers.put(CL_DEVICE_OPENCL_C_VERSION, text("OpenCL C 1.2 "));
        answers.put(CL_DEVICE_PROFILE, text("FULL_PROFILE"));
        answers.put(CL_DEVICE_EXTENSIONS, text("cl_khr_int64_base_atomics"));
        answers.put(CL_DEVICE_VENDOR_ID, numbers(0x1002));
        answers.put(CL_DEVICE_TYPE, numbers(CL_DEVICE_TYPE_GPU));
        answers.put(CL_DEVICE_AVAILABLE, numbers(1));
        answers.put(CL_DEVICE_COMPILER_AVAILABLE, numbers(1));
        answers.put(CL_DEVICE_ENDIAN_LITTLE, numbers(1));
        answers.put(CL_DEVICE_ADDRESS_BITS, numbers(64));
        answers.put(CL_DEVICE_HOST_UNIFIED_MEMORY, numbers(0));
        answers.put(CL_DEVICE_SINGLE_FP_CONFIG, numbers(EVERY_FLOAT_CAPABILITY));
        answers.put(CL_DEVICE_DOUBLE_FP_CONFIG, numbers(EVERY_FLOAT_CAPABILITY));
        answers.put(CL_DEVICE_MAX_COMPUTE_UNITS, numbers(48));
        answers.put(CL_DEVICE_MAX_WORK_GROUP_SIZE, numbers(256));
        answers.put(CL_DEVICE_MAX_WORK_ITEM_SIZES, numbers(1024, 1024, 1024));
        answers.put(CL_DEVICE_LOCAL_MEM_SIZE, numbers(64 << 10));
        answers.put(CL_DEVICE_GLOBAL_MEM_SIZE, numbers(1L << 34));
        answers.put(CL_DEVICE_MAX_MEM_ALLOC_SIZE, numbers(1L << 33));
        return answers;
    }

    private static Map<Integer, byte[]> rocm(int generation, int wave) {
        Map<Integer, byte[]> answers = plain();
        answers.put(CL_PLATFORM_NAME, text("AMD Accelerated Parallel Processing"));
        answers.put(CL_DRIVER_VERSION, text("3649.0 (HSA1.1,LC)"));
        answers.put(CL_DEVICE_VERSION, text("OpenCL 2.0 "));
        answers.put(CL_DEVICE_OPENCL_C_VERSION, text("OpenCL C 2.0 "));
        answers.put(
                CL_DEVICE_EXTENSIONS,
                text("cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_subgroups"
                        + " cl_amd_device_attribute_query"));
        answers.put(CL_DEVICE_GFXIP_MAJOR_AMD, numbers(generation));
        answers.put(CL_DEVICE_WAVEFRONT_WIDTH_AMD, numbers(wave));
        return answers;
    }

    private static Map<Integer, byte[]> rusticl(String moreExtensions) {
        Map<Integer, byte[]> answers = plain();
        answers.put(CL_PLATFORM_NAME, text("rusticl"));
        answers.put(CL_DEVICE_VERSION, text("OpenCL 3.0 "));
        answers.put(CL_DEVICE_IL_VERSION, text("SPIR-V_1.0"));
        answers.put(CL_DEVICE_EXTENSIONS, text("cl_khr_subgroup_shuffle" + moreExtensions));
        answers.put(CL_DEVICE_OPENCL_C_ALL_VERSIONS, ofVersion3("OpenCL C"));
        answers.put(CL_DEVICE_OPENCL_C_FEATURES, ofVersion3("__opencl_c_subgroups"));
        answers.put(CL_DEVICE_SUB_GROUP_SIZES_INTEL, numbers(64, 32));
        return answers;
    }

    private static byte[] text(String value) {
        return (value + "\0").getBytes(StandardCharsets.UTF_8);
    }

    static byte[] numbers(long... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Long.BYTES).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(values);
        return bytes.array();
    }

    /** A {@code cl_name_version}. */
    private static byte[] ofVersion3(String name) {
        return ByteBuffer.allocate(68)
                .order(ByteOrder.nativeOrder())
                .putInt(3 << 22)
                .put(text(name))
                .array();
    }
}
