package dev.weft.backend;

import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;

/** A kernel as the processor left it. There is one instance for each kernel. */
public interface CompiledKernel {
    KernelFacts facts();

    /** The generated Java, for one thread of one launch. */
    CpuProgram newCpuProgram(CpuLaunch launch);

    /**
     * Reads the code for a target, such as {@code "opencl-c"}.
     *
     * @throws dev.weft.UnsupportedKernelException if the kernel has none
     */
    byte[] code(String target);

    /** The name of the kernel's function in {@link #code}. */
    String entryPoint(String target);
}
