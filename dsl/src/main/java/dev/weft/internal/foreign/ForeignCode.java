package dev.weft.internal.foreign;

import dev.weft.internal.driver.DeviceFacts;
import java.util.List;

/** Code from elsewhere: a {@code SpirvModule}, or what a back end has made of OpenCL C. */
public interface ForeignCode {
    /** One for each kernel. */
    List<ForeignSignature> signatures();

    /** Whether the options of some OpenCL C give up correctly rounded division and square root. */
    static boolean asksForFastMath(String options) {
        return options.contains("-cl-fast-relaxed-math") || options.contains("-cl-unsafe-math-optimizations");
    }

    /** A {@code DriverDevice} that takes code from elsewhere. */
    interface Compiler {
        /**
         * Compiles a user's OpenCL C, whose kernels then come to {@code build}. The result lasts until the device closes.
         *
         * @param device as the user's options make it
         * @throws IllegalArgumentException with a clause, such as "it has no kernel"
         */
        ForeignCode compile(DeviceFacts device, String source, String options);

        /**
         * Reads a module of SPIR-V, whose kernels then come to {@code build}.
         *
         * @param origin what to call it
         * @throws IllegalArgumentException with a clause, such as "it is empty"
         */
        ForeignCode load(DeviceFacts device, String origin, byte[] spirv);
    }
}
