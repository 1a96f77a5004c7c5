package dev.weft.backend.cuda;

import dev.weft.DeviceException;
import dev.weft.OpenClCSupport;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.Backend;
import dev.weft.backend.common.build.PtxCompiler;
import dev.weft.internal.driver.OpenClCFacts;
import java.util.List;
import java.util.function.UnaryOperator;

/** CUDA cannot compile OpenCL C, so the same GPU's OpenCL does. That is not started until it is asked for. */
record BorrowedCompiler(List<Backend> installed, String gpu, int pciBus) {
    OpenClCSupport support() {
        try {
            return find().support();
        } catch (DeviceException absent) {
            return OpenClCFacts.unavailable(reason(absent));
        }
    }

    /** {@code refusal} words the message, given why there is no compiler. */
    PtxCompiler require(UnaryOperator<String> refusal) {
        try {
            return find();
        } catch (DeviceException absent) {
            throw new UnsupportedKernelException(refusal.apply(reason(absent)));
        }
    }

    private PtxCompiler find() {
        for (Backend backend : installed) {
            if (backend instanceof PtxCompiler.Lender lender) {
                return lender.ptxCompiler(gpu, pciBus);
            }
        }
        throw new DeviceException("Add the dependency dev.weft:weft-backend-opencl.");
    }

    private static String reason(DeviceException absence) {
        return "CUDA compiles OpenCL C through OpenCL. " + absence.getMessage();
    }
}
