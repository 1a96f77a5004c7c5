package dev.weft.internal.foreign;

import dev.weft.internal.driver.DeviceFacts;
import java.util.List;

/** Code from elsewhere: a {@code SpirvModule}, or what a back end has made of OpenCL C, PTX or a cubin. */
public interface ForeignCode {
    /** One for each kernel. */
    List<ForeignSignature> signatures();

    /** Whether the options of some OpenCL C give up correctly rounded division and square root. */
    static boolean asksForFastMath(String options) {
        return options.contains("-cl-fast-relaxed-math") || options.contains("-cl-unsafe-math-optimizations");
    }

    /** The kinds of module that another compiler has made. */
    enum Format {
        SPIRV("SPIR-V"),
        PTX("PTX"),
        CUBIN("cubin");

        private final String text;

        Format(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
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

        default boolean takes(Format format) {
            return format == Format.SPIRV;
        }

        /**
         * Reads a module in a format that it {@link #takes}, whose kernels then come to {@code build}.
         *
         * @param origin what to call it
         * @throws IllegalArgumentException with a clause, such as "it is empty"
         */
        ForeignCode load(DeviceFacts device, Format format, String origin, byte[] module);
    }
}
