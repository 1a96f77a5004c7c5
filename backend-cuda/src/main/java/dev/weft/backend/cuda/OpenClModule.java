package dev.weft.backend.cuda;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ScalarParameter;
import dev.weft.backend.cuda.CudaProgram.Dialect;
import dev.weft.backend.cuda.CudaProgram.Entry;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.foreign.ForeignSignature;
import java.util.List;

/** OpenCL C that has been compiled. It is assembled at first use, since some is compiled only to learn its types. */
final class OpenClModule implements ForeignCode {
    private final ModuleBuilder modules;
    private final String name;
    private final OpenClPtx ptx;
    private final List<ForeignSignature> signatures;
    private long handle;

    /** {@code name} is for messages. */
    OpenClModule(ModuleBuilder modules, String name, OpenClPtx ptx, List<ForeignSignature> signatures) {
        this.modules = modules;
        this.name = name;
        this.ptx = ptx;
        this.signatures = signatures;
    }

    @Override
    public List<ForeignSignature> signatures() {
        return signatures;
    }

    synchronized Entry entry(String entryPoint, KernelFacts kernel) {
        ptx.obstacle(entryPoint).ifPresent(obstacle -> {
            throw new UnsupportedKernelException(kernel.name() + " cannot run through CUDA: the PTX that NVIDIA's"
                    + " OpenCL made of it has " + obstacle
                    + ", for which Weft has no counterpart. Open the GPU's opencl"
                    + " device.");
        });
        if (handle == 0) {
            handle = modules.build(name, ptx.adapted());
        }
        return new Entry(handle, entryPoint, Dialect.OPENCL, ptx.localAlignment(), List.of(), null);
    }

    /** Where a type is not known, its argument's size is trusted. OpenCL would check that, and CUDA does not. */
    Entry foreignEntry(KernelFacts kernel) {
        Entry entry = entry(kernel.name(), kernel);
        List<PtxText.Parameter> declared = ptx.parameters(kernel.name());
        for (int index = 0; index < declared.size(); index++) {
            int bytes = declared.get(index).bytes();
            if (declared.get(index).space().isEmpty()
                    && kernel.parameters().get(index) instanceof ScalarParameter value
                    && value.bytes() != 0
                    && value.bytes() != bytes) {
                throw new IllegalArgumentException(kernel.name() + ": the argument " + value.name() + " has "
                        + value.bytes() + " bytes, but its parameter has " + bytes + ".");
            }
        }
        return entry;
    }
}
