package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.opencl.CL10.CL_INVALID_PROGRAM_EXECUTABLE;
import static org.lwjgl.opencl.CL10.CL_KERNEL_COMPILE_WORK_GROUP_SIZE;
import static org.lwjgl.opencl.CL10.CL_KERNEL_NUM_ARGS;
import static org.lwjgl.opencl.CL10.clReleaseKernel;
import static org.lwjgl.opencl.CL10.clReleaseProgram;
import static org.lwjgl.opencl.CL10.nclGetKernelWorkGroupInfo;
import static org.lwjgl.opencl.CL12.*;
import static org.lwjgl.opencl.CL12.CL_PROGRAM_KERNEL_NAMES;
import static org.lwjgl.opencl.CL12.CL_PROGRAM_NUM_KERNELS;
import static org.lwjgl.opencl.CL20.CL_KERNEL_ARG_TYPE_PIPE;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL;

import dev.weft.Fp64;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.foreign.DataType;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.foreign.ForeignSignature;
import dev.weft.internal.foreign.ForeignSignature.Parameter;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import dev.weft.spi.KernelDescription.Feature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.lwjgl.opencl.CL10;

/** A user's OpenCL C, built. It bypasses the cache of binaries, which cannot know what the source includes. */
final class SourceProgram implements ForeignCode {
    private static final String NAME = "the OpenCL C";

    final long asWritten;

    private final PhysicalDevice device;
    private final ProgramBuilder builder;
    private final String source;
    private final String options;
    private final Map<Integer, Long> bySubGroupSize = new HashMap<>();
    private final List<ForeignSignature> signatures;

    SourceProgram(PhysicalDevice device, DeviceFacts facts, ProgramBuilder builder, String source, String options) {
        this.device = device;
        this.builder = builder;
        this.source = source;
        this.options = BuildOptions.forForeignSource(device.quirks(), options);
        asWritten = builder.buildProgram(NAME, source.getBytes(UTF_8), this.options);
        // OpenCL does not tell whether a kernel uses double, and in C a plain 0.5 is enough.
        Set<Feature> features = facts.fp64() == Fp64.EMULATED ? Set.of(Feature.FP64) : Set.of();
        try {
            signatures = describe(features);
        } catch (RuntimeException e) {
            clReleaseProgram(asWritten);
            throw e;
        }
    }

    private List<ForeignSignature> describe(Set<Feature> features) {
        Query info = Query.of(CL10::nclGetProgramInfo, asWritten);
        if (!hasKernels(info)) {
            throw new IllegalArgumentException("it has no kernel");
        }
        return Stream.of(info.text(CL_PROGRAM_KERNEL_NAMES).split(";"))
                .map(name -> KernelInspector.describe(device, asWritten, name, features))
                .toList();
    }

    /** With none, Intel's CPU runtime makes no executable, and NVIDIA's driver crashes if asked for their names. */
    private static boolean hasKernels(Query info) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_LONG);
            return info.get(CL_PROGRAM_NUM_KERNELS, Long.BYTES, count.address(), 0) != CL_INVALID_PROGRAM_EXECUTABLE
                    && count.get(JAVA_LONG, 0) > 0;
        }
    }

    @Override
    public List<ForeignSignature> signatures() {
        return signatures;
    }

    /** The caller must release it. */
    synchronized long newKernel(String name, OptionalInt subGroupSize) {
        boolean mustRequire = subGroupSize.isPresent()
                && device.quirks().subGroups() == SubGroups.INTEL
                && signatures.stream().anyMatch(kernel -> kernel.name().equals(name) && kernel.subGroupSize() == 0);
        return ProgramBuilder.kernelOf(
                mustRequire ? bySubGroupSize.computeIfAbsent(subGroupSize.getAsInt(), this::requiring) : asWritten,
                name);
    }

    /** Only an attribute can require a size, so the keyword is made to bring one. The user's -Werror must not see that. */
    private long requiring(int size) {
        String text = "#define __kernel __attribute__((intel_reqd_sub_group_size(" + size + "))) __kernel\n"
                + "#define kernel __kernel\n#line 1\n" + source;
        return builder.buildProgram(NAME, text.getBytes(UTF_8), options + " -w");
    }

    synchronized void close() {
        clReleaseProgram(asWritten);
        bySubGroupSize.values().forEach(program -> clReleaseProgram(program));
    }

    /** Asks the driver what a kernel built with {@code -cl-kernel-arg-info} takes and requires. */
    private record KernelInspector(PhysicalDevice device, long kernel) {
        private static final Pattern OBJECT_TYPE = Pattern.compile("image\\w+_t|sampler_t|queue_t");

        static ForeignSignature describe(PhysicalDevice device, long program, String name, Set<Feature> features) {
            long kernel = ProgramBuilder.kernelOf(program, name);
            try {
                return new KernelInspector(device, kernel).signature(name, features);
            } finally {
                clReleaseKernel(kernel);
            }
        }

        private ForeignSignature signature(String name, Set<Feature> features) {
            Query info = Query.of(CL10::nclGetKernelInfo, kernel);
            Query group = (query, size, value, returned) ->
                    nclGetKernelWorkGroupInfo(kernel, device.handle(), query, size, value, returned);
            long[] shape = group.numbers(CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
            return new ForeignSignature(
                    name,
                    IntStream.range(0, (int) info.number(CL_KERNEL_NUM_ARGS))
                            .mapToObj(this::parameter)
                            .toList(),
                    shape[0] == 0 ? null : new GroupShape((int) shape[0], (int) shape[1], (int) shape[2]),
                    device.quirks().subGroups() == Quirks.SubGroups.INTEL ? requiredSubGroupSize() : 0,
                    features);
        }

        private int requiredSubGroupSize() {
            return (int) device.subGroupInfo(kernel, 0).number(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL);
        }

        /** A pointer to const still counts as written, since C lets a kernel cast that away. */
        private Parameter parameter(int index) {
            Query info =
                    (name, size, value, returned) -> nclGetKernelArgInfo(kernel, index, name, size, value, returned);
            String declared = info.text(CL_KERNEL_ARG_TYPE_NAME);
            String type = declared.replace("*", "").strip();
            boolean isObject = OBJECT_TYPE.matcher(type).matches()
                    || (info.number(CL_KERNEL_ARG_TYPE_QUALIFIER) & CL_KERNEL_ARG_TYPE_PIPE) != 0;
            Passing passing = switch ((int) info.number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
                case CL_KERNEL_ARG_ADDRESS_GLOBAL -> Passing.ARRAY;
                case CL_KERNEL_ARG_ADDRESS_CONSTANT -> Passing.READ_ONLY_ARRAY;
                case CL_KERNEL_ARG_ADDRESS_LOCAL -> Passing.LOCAL;
                default -> Passing.VALUE;
            };
            return new Parameter(
                    info.text(CL_KERNEL_ARG_NAME),
                    isObject ? Passing.UNSUPPORTED : passing,
                    DataType.unknown(type),
                    declared);
        }
    }
}
