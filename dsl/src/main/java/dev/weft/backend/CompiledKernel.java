package dev.weft.backend;

import dev.weft.UnsupportedKernelException;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import java.util.Set;

/** A kernel as the processor left it. There is one instance for each kernel. */
public sealed interface CompiledKernel permits LoadedKernel {
    /** The target of the {@code cpu} device, which has no {@link #code}. */
    String JAVA = "java";

    KernelFacts facts();

    /** Whether it is the faster twin of another kernel of the same name. */
    default boolean isShortcut() {
        return false;
    }

    /** Whether it is the second of two such twins, which only drivers run. */
    default boolean isTuned() {
        return false;
    }

    /** What it was compiled to. */
    Set<String> targets();

    /** Refuses a kernel that lacks the target that a device needs. */
    default void require(String target) {
        if (!targets().contains(target)) {
            throw new UnsupportedKernelException(facts().name() + " cannot run on this device, which needs " + target
                    + ": it was compiled only to " + String.join(" and ", targets()) + ". Compile it again with "
                    + target + " in the processor's option weft.targets, or without that option.");
        }
    }

    /** The generated Java, for one thread of one launch. */
    CpuProgram newCpuProgram(CpuLaunch launch);

    /**
     * Reads the code for a target, such as {@code "opencl-c"}.
     *
     * @throws UnsupportedKernelException if the kernel has none
     */
    byte[] code(String target);

    /** The name of the kernel's function in {@link #code}. */
    String entryPoint(String target);
}
