package dev.weft.processor.target;

import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Names;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.pass.PassTable;
import java.util.stream.Collectors;

/**
 * A language that kernels are compiled to. It owns its passes, the costs that they weigh, and its printer.
 *
 * @param id what the run time and the processor's option call it
 * @param tuning what only a twin gains by
 * @param lowering leaves only what the printer can say
 */
public record Target(String id, PassTable tuning, PassTable lowering, CodePrinter printer) {
    /** The JVM gains nothing by what the tuned twin assumes. */
    public boolean isForDrivers() {
        return !tuning.passes().isEmpty();
    }

    public interface CodePrinter {
        void print(KernelIr kernel, KernelSummary summary, Output output);
    }

    /** The name of a kernel's function. It has a capital and then a small letter, as no built-in function or macro does. */
    public static String entryPoint(KernelIr kernel) {
        MethodRef method = kernel.signature().method();
        return Names.ascii("Weft_" + method.owner().shortName() + "_" + method.name()
                + kernel.signature().arguments().stream()
                        .map(each -> "_" + each)
                        .collect(Collectors.joining()));
    }

    /** Takes what is printed for one kernel or twin. */
    public interface Output {
        /** Code for a driver. */
        void file(String extension, String entryPoint, byte[] code);

        /** Tells back ends of something in that code. The name is one of {@code dev.weft.spi.KernelDescription.Trait}. */
        void trait(String name);

        /** Tells back ends of the next tensor map that the code takes. */
        void tensorMap(TensorMap map);

        /** The generated {@code KernelCode}, for code that the JVM runs. */
        TypeSpec.Builder kernelClass();
    }
}
