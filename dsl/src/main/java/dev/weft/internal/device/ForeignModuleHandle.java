package dev.weft.internal.device;

import dev.weft.Device;
import dev.weft.ForeignKernel;
import dev.weft.ForeignModule;
import dev.weft.UnsupportedKernelException;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.foreign.ForeignCode.Format;
import dev.weft.internal.foreign.ForeignSignature;
import dev.weft.internal.foreign.SourceText;
import dev.weft.internal.foreign.SourceTypes;
import dev.weft.internal.kernel.ForeignFacts;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.threads.Background;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Code from elsewhere that has been found fit for a device. */
public final class ForeignModuleHandle implements ForeignModule {
    private static final int MAX_MODULE_BYTES = 256 << 20;

    private final DeviceHandle device;
    private final String origin;
    private final ForeignCode code;
    private final boolean fastMath;
    private final Map<String, ForeignSignature> signatures = new TreeMap<>();

    /** So that asking for a kernel at every launch builds it once. */
    private final Map<Choice, ForeignKernel> kernels = new ConcurrentHashMap<>();

    private record Choice(String name, int subGroupSize) {}

    private ForeignModuleHandle(
            DeviceHandle device, String origin, ForeignCode code, List<ForeignSignature> described, boolean fastMath) {
        this.device = device;
        this.origin = origin;
        this.code = code;
        this.fastMath = fastMath;
        described.forEach(signature -> signatures.put(signature.name(), signature));
    }

    public static ForeignModule load(Device device, Format format, Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return load(device, format, file.toString(), input.readNBytes(MAX_MODULE_BYTES + 1));
        }
    }

    public static ForeignModule load(Device device, Format format, byte[] bytes) {
        return load(device, format, format + " module", bytes);
    }

    private static ForeignModule load(Device device, Format format, String origin, byte[] bytes) {
        DeviceHandle handle = (DeviceHandle) device;
        try (var visit = handle.state.context.visit()) {
            if (bytes.length > MAX_MODULE_BYTES) {
                throw new IllegalArgumentException("it has more than " + (MAX_MODULE_BYTES >> 20) + " MiB");
            }
            if (!(visit.driver() instanceof ForeignCode.Compiler compiler && compiler.takes(format))) {
                throw new UnsupportedKernelException(origin + " cannot be loaded, because " + device + " takes no "
                        + format + "." + (format == Format.SPIRV ? "" : " Open a cuda device."));
            }
            ForeignCode module =
                    Background.offCarrier(() -> compiler.load(handle.state.context.facts, format, origin, bytes));
            return new ForeignModuleHandle(handle, origin, module, module.signatures(), false);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(origin + " cannot be loaded, because " + e.getMessage() + ".", e);
        }
    }

    public static ForeignModule compileOpenClC(Device device, SourceText text) {
        DeviceHandle handle = (DeviceHandle) device;
        DeviceContext state = handle.state.context;
        try (var visit = state.visit()) {
            if (!(visit.driver() instanceof ForeignCode.Compiler compiler)) {
                throw new UnsupportedKernelException(state.facts + " cannot compile OpenCL C. "
                        + state.facts.openClC().reason());
            }
            return Background.offCarrier(() -> compile(handle, compiler, text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The OpenCL C cannot be used, because " + e.getMessage() + ".", e);
        }
    }

    private static ForeignModule compile(DeviceHandle device, ForeignCode.Compiler compiler, SourceText text) {
        DeviceFacts facts = device.state.context.facts;
        ForeignCode code = compiler.compile(facts, text.source(), text.options());
        // The user's -Werror must not see warnings about Weft's additions.
        SourceTypes types =
                new SourceTypes(more -> compiler.compile(facts, text.source() + more, text.options() + " -w")
                        .signatures());
        return new ForeignModuleHandle(
                device,
                text.origin(),
                code,
                types.resolve(code.signatures()),
                ForeignCode.asksForFastMath(text.options()));
    }

    @Override
    public List<String> kernelNames() {
        return List.copyOf(signatures.keySet());
    }

    @Override
    public ForeignKernel kernel(String name, int subGroupSize) {
        ForeignSignature signature = signatures.get(name);
        if (signature == null) {
            throw new IllegalArgumentException(
                    origin + " has no kernel named " + name + ", only " + kernelNames() + ".");
        }
        return kernels.computeIfAbsent(
                new Choice(name, subGroupSize),
                _ -> new ForeignKernelHandle(
                        device, new ForeignFacts(code, signature, origin, fastMath, subGroupSize)));
    }

    @Override
    public String toString() {
        return origin + " " + kernelNames();
    }
}
