package dev.weft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.internal.device.ForeignModuleHandle;
import dev.weft.internal.foreign.ForeignCode.Format;
import dev.weft.internal.foreign.SourceText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Kernels that Weft did not compile, for one device that has a driver. Nothing checks their indices. A module, and
 * what is built from it, lasts until the device closes. Any thread may use it.
 */
public sealed interface ForeignModule permits ForeignModuleHandle {
    /**
     * Loads a file of Kernel-model SPIR-V.
     *
     * @throws IllegalArgumentException if it is not that, or is truncated
     * @throws UnsupportedKernelException if its version is not among {@link DeviceInfo#spirvVersions()}
     */
    static ForeignModule loadSpirv(Device device, Path file) throws IOException {
        return ForeignModuleHandle.load(device, Format.SPIRV, file);
    }

    /** As the other, from the bytes of such a file. */
    static ForeignModule loadSpirv(Device device, byte[] module) {
        return ForeignModuleHandle.load(device, Format.SPIRV, module);
    }

    /**
     * Loads a file of PTX on a {@code cuda} device. Its kernels have the names in the file, which C++ mangles.
     *
     * @throws IllegalArgumentException if it is not PTX with 64-bit addresses, is truncated, or has no kernel
     * @throws UnsupportedKernelException on another kind of device
     * @throws DeviceException with the assembler's log, if the driver does not take it
     */
    static ForeignModule loadPtx(Device device, Path file) throws IOException {
        return ForeignModuleHandle.load(device, Format.PTX, file);
    }

    /** As the other, from the text of such a file. */
    static ForeignModule loadPtx(Device device, String text) {
        return ForeignModuleHandle.load(device, Format.PTX, text.getBytes(UTF_8));
    }

    /**
     * Loads a cubin on a {@code cuda} device.
     *
     * @throws IllegalArgumentException if it is not that, is truncated, or has no kernel
     * @throws UnsupportedKernelException on another kind of device, if it is for another GPU, or before CUDA 12.4
     */
    static ForeignModule loadCubin(Device device, Path file) throws IOException {
        return ForeignModuleHandle.load(device, Format.CUBIN, file);
    }

    /** As the other, from the bytes of such a file. */
    static ForeignModule loadCubin(Device device, byte[] cubin) {
        return ForeignModuleHandle.load(device, Format.CUBIN, cubin);
    }

    /** Compiles OpenCL C with no options. */
    static ForeignModule compileOpenClC(Device device, String source) {
        return compileOpenClC(device, source, "");
    }

    /**
     * Compiles OpenCL C.
     *
     * @param options as for {@code clBuildProgram}, such as {@code -cl-std=CL3.0 -DTILE=16}
     * @throws IllegalArgumentException if the source has no kernel
     * @throws UnsupportedKernelException if {@link DeviceInfo#openClC()} is not available
     * @throws DeviceException with the compiler's log, if the source does not compile
     */
    static ForeignModule compileOpenClC(Device device, String source, String options) {
        return ForeignModuleHandle.compileOpenClC(device, SourceText.of(source, options));
    }

    /** Compiles a file of OpenCL C with no options. */
    static ForeignModule compileOpenClC(Device device, Path file) throws IOException {
        return compileOpenClC(device, file, "");
    }

    /** As for a source in a string, but from a file, which may include the headers beside it. */
    static ForeignModule compileOpenClC(Device device, Path file, String options) throws IOException {
        return ForeignModuleHandle.compileOpenClC(device, SourceText.of(file, options));
    }

    /** The names of its kernels, in alphabetical order. */
    List<String> kernelNames();

    /**
     * A kernel whose sub-group size is negotiated, unless it requires one itself.
     *
     * @throws IllegalArgumentException if there is none of that name
     */
    default ForeignKernel kernel(String name) {
        return kernel(name, SubGroup.NEGOTIATED);
    }

    /** A kernel, with a choice of sub-group size as in {@link Kernel#subGroupSize()}. */
    ForeignKernel kernel(String name, int subGroupSize);
}
