package dev.weft.backend.common.build;

import dev.weft.OpenClCSupport;
import dev.weft.backend.CompiledKernel;
import dev.weft.internal.foreign.ForeignSignature;
import java.util.List;

/** NVIDIA's compiler of OpenCL C, which the OpenCL back end lends to CUDA's. It gives PTX as OpenCL would launch it. */
public interface PtxCompiler {
    /** For code with quick arithmetic. The limit is the assembler's to keep, so the PTX need not show it. */
    int QUICK_ARITHMETIC_REGISTERS = 64;

    /** A back end that has one for NVIDIA's GPUs. */
    interface Lender {
        /**
         * Starts the driver. Any GPU of that name gives the same code, but the one on that bus is preferred.
         *
         * @throws dev.weft.DeviceException with the reason, if there is none
         */
        PtxCompiler ptxCompiler(String gpu, int pciBus);
    }

    /** A user's source, compiled. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Output(byte[] ptx, List<ForeignSignature> signatures) {}

    OpenClCSupport support();

    /** The code takes packed arguments if it can, and echoes no faults. Caches hold such code, so that must not change. */
    byte[] compile(CompiledKernel kernel, int rank);

    /** Throws as {@code ForeignCode.Compiler} does. */
    Output compile(String source, String options);
}
