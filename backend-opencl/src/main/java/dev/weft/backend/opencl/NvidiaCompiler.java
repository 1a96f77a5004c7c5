package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.clReleaseContext;
import static org.lwjgl.opencl.CL10.clReleaseProgram;

import dev.weft.DeviceException;
import dev.weft.OpenClCSupport;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.build.PtxCompiler;
import dev.weft.backend.opencl.Quirks.SubGroups;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.lwjgl.opencl.CL10;

/** Builds programs only for their binaries, which NVIDIA's driver gives as PTX. */
record NvidiaCompiler(PhysicalDevice device) implements PtxCompiler {
    /** NVIDIA's driver answers this, though no header of Khronos has it. */
    private static final int CL_DEVICE_PCI_BUS_ID_NV = 0x4008;

    static Optional<PtxCompiler> among(List<PhysicalDevice> devices, String gpu, int pciBus) {
        return devices.stream()
                .filter(device -> device.quirks().subGroups() == SubGroups.NVIDIA)
                .filter(device -> device.facts().name().equals(gpu.strip()))
                .reduce((first, next) -> isOn(pciBus, next) ? next : first)
                .map(NvidiaCompiler::new);
    }

    private static boolean isOn(int pciBus, PhysicalDevice device) {
        try {
            return Query.of(CL10::nclGetDeviceInfo, device.handle()).number(CL_DEVICE_PCI_BUS_ID_NV) == pciBus;
        } catch (DeviceException unanswered) {
            return false;
        }
    }

    @Override
    public OpenClCSupport support() {
        return device.facts().openClC();
    }

    @Override
    public byte[] compile(CompiledKernel kernel, int rank) {
        return withBuilder(builder -> {
            long program = builder.buildProgram(
                    kernel.facts().name(),
                    kernel.code(OpenClDevice.TARGET),
                    BuildOptions.forCuda(device.quirks(), kernel, rank));
            try {
                return ptxOf(program);
            } finally {
                clReleaseProgram(program);
            }
        });
    }

    @Override
    public Output compile(String source, String options) {
        return withBuilder(builder -> {
            SourceProgram program = new SourceProgram(device, device.facts(), builder, source, options);
            try {
                return new Output(ptxOf(program.asWritten), program.signatures());
            } finally {
                program.close();
            }
        });
    }

    private <T> T withBuilder(Function<ProgramBuilder, T> work) {
        long context = device.retainContext();
        try {
            return work.apply(new ProgramBuilder(device, context, BinaryCache.NONE));
        } finally {
            clReleaseContext(context);
        }
    }

    private byte[] ptxOf(long program) {
        return ProgramBuilder.binaryOf(program)
                .orElseThrow(() -> new DeviceException("The driver of " + device.facts() + " gives out no PTX."));
    }
}
