package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_INVALID_VALUE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.internal.driver.Downcall;
import dev.weft.internal.foreign.DataType;
import dev.weft.internal.foreign.DataType.Scalar;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.foreign.ForeignSignature;
import dev.weft.internal.foreign.ForeignSignature.Parameter;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's PTX or cubin, loaded. Its kernels share its global variables. */
record CudaModule(long handle, List<ForeignSignature> signatures) implements ForeignCode {
    /** The first that tells a module's kernels and their parameters. */
    private static final int VERSION_FOR_CUBINS = 12_040;

    static CudaModule ofPtx(ModuleBuilder modules, String origin, byte[] file) {
        PtxText ptx = PtxText.of(file);
        Set<String> dynamic = ptx.dynamicArrays();
        List<ForeignSignature> signatures = requireAny(ptx.kernels().stream()
                .map(kernel -> signature(
                        kernel.name(),
                        kernel.parameters().stream().map(CudaModule::parameter),
                        kernel.requiredShape(),
                        ptx.reachedBy(kernel).stream()
                                .flatMap(PtxText.Routine::names)
                                .anyMatch(dynamic::contains)))
                .toList());
        return new CudaModule(modules.build(origin, ptx.rewritten("", ptx::textOf)), signatures);
    }

    private static Parameter parameter(PtxText.Parameter declared) {
        String name = declared.name().matches(".*_param_\\d+") ? "" : declared.name();
        if (declared.bytes() == 0 || !Set.of("", "global", "generic").contains(declared.space())) {
            return new Parameter(name, Passing.UNSUPPORTED, DataType.unknown(declared.type()), "");
        } else if (!declared.space().isEmpty()) {
            return value(name, Scalar.LONG.type().named("pointer"), declared.alignment());
        } else if (declared.isArray()) {
            return new Parameter(name, Passing.VALUE, DataType.opaqueStruct("struct", declared.bytes(), 1), "");
        }
        DataType type = switch (declared.type()) {
            case "u8", "s8" -> Scalar.CHAR.type();
            case "u16", "s16" -> Scalar.SHORT.type();
            case "u32", "s32" -> Scalar.INT.type();
            case "u64", "s64" -> Scalar.LONG.type();
            case "f32" -> Scalar.FLOAT.type();
            case "f64" -> Scalar.DOUBLE.type();
            default -> DataType.raw(declared.bytes());
        };
        return value(name, type, 1);
    }

    /** {@code alignment} is that of an array, if one is passed. */
    private static Parameter value(String name, DataType type, int alignment) {
        return type.bytes() == Long.BYTES && type.scalar() != Scalar.DOUBLE
                ? new Parameter(name, Passing.ARRAY_OR_VALUE, type.alignedTo(alignment), "")
                : new Parameter(name, Passing.VALUE, type, "");
    }

    static CudaModule ofCubin(Context context, ModuleBuilder modules, String origin, byte[] cubin) {
        Map<String, GroupShape> shapes = Cubin.requiredShapes(cubin);
        PhysicalDevice device = context.device;
        if (device.driver().version() < VERSION_FOR_CUBINS) {
            throw new UnsupportedKernelException(origin + " cannot be loaded, because the driver has "
                    + device.facts().driver() + ", and tells a cubin's kernels only from "
                    + PhysicalDevice.versionText(VERSION_FOR_CUBINS) + ". Install release 550 or later, or load PTX.");
        }
        long module = modules.load(cubin)
                .orElseThrow(
                        () -> new UnsupportedKernelException(origin + " cannot be loaded, because it is for another"
                                + " GPU. Compile it with -arch=sm_" + device.capability() + " for " + device.facts()
                                + ", or load PTX."));
        return new CudaModule(
                module,
                requireAny(kernelNames(context, module).stream()
                        .map(name ->
                                signature(name, parameters(context, module, name).stream(), shapes.get(name), false))
                        .toList()));
    }

    private static List<String> kernelNames(Context context, long module) {
        int count = (int) context.create(Cu.cuModuleGetFunctionCount, module);
        List<String> names = new ArrayList<>();
        if (count > 0) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment functions = arena.allocate(JAVA_LONG, count);
                context.call(Cu.cuModuleEnumerateFunctions, functions.address(), count, module);
                for (long function : functions.toArray(JAVA_LONG)) {
                    names.add(Downcall.Memory.ALL.getString(context.create(Cu.cuFuncGetName, function)));
                }
            }
        }
        return names;
    }

    /** A function that was only enumerated may not be loaded yet. Nothing tells the count but an index past the end. */
    private static List<Parameter> parameters(Context context, long module, String name) {
        long function = new CudaFunction(context, module, name, 0).handle();
        List<Parameter> parameters = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            long offset = arena.allocate(JAVA_LONG).address();
            MemorySegment bytes = arena.allocate(JAVA_LONG);
            while (true) {
                int status =
                        context.attempt(Cu.cuFuncGetParamInfo, function, parameters.size(), offset, bytes.address());
                if (status == CUDA_ERROR_INVALID_VALUE) {
                    return parameters;
                }
                context.check(status, Cu.cuFuncGetParamInfo);
                parameters.add(value("", DataType.raw(bytes.get(JAVA_LONG, 0)), 1));
            }
        }
    }

    /** Without the memory that it uses, a kernel would lose the context. */
    private static ForeignSignature signature(
            String name, Stream<Parameter> declared, @Nullable GroupShape shape, boolean usesDynamicMemory) {
        Parameter dynamic = new Parameter(
                "dynamic_shared",
                usesDynamicMemory ? Passing.LOCAL : Passing.OPTIONAL_LOCAL,
                DataType.unknown("void"),
                "");
        return new ForeignSignature(
                name, Stream.concat(declared, Stream.of(dynamic)).toList(), shape, 0, Set.of());
    }

    private static List<ForeignSignature> requireAny(List<ForeignSignature> signatures) {
        if (signatures.isEmpty()) {
            throw new IllegalArgumentException("it has no kernel");
        }
        return signatures;
    }
}
