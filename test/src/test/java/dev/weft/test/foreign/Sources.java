package dev.weft.test.foreign;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.ForeignModule;
import dev.weft.test.cuda.CudaTools;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** The two ways from OpenCL C to a module. Each skips the test on a device that lacks it. */
final class Sources {
    static final String CLANG_ARGUMENTS =
            "-c -target spir64 -cl-std=CL2.0 -emit-llvm -fno-discard-value-names -fgnu89-inline"
                    + " -O1 -Xclang -disable-llvm-passes -Xclang -no-opaque-pointers kernels.cl";
    static final String TRANSLATOR_ARGUMENTS = "--spirv-max-version=1.2 kernels.bc";

    private Sources() {}

    static ForeignModule compiled(Device device, String source, String options) {
        assumeOpenClC(device);
        return ForeignModule.compileOpenClC(device, source, options);
    }

    static void assumeOpenClC(Device device) {
        if (device.info().id().startsWith("levelzero")) {
            Tool.OCLOC.run(Path.of("."), "--help");
        }
        assumeFalse(
                device.info().name().startsWith("test-lts"), "the installed ocloc writes SPIR-V 1.4, which it lacks");
        assumeTrue(device.info().id().contains(":"), "it has no driver");
        CudaTools.assumeOpenClC(device);
    }

    static ForeignModule loaded(Device device, Path folder, String source) throws IOException {
        assumeFalse(device.info().spirvVersions().isEmpty(), "it takes no SPIR-V");
        return ForeignModule.loadSpirv(device, spirvOf(folder, source));
    }

    static Path spirvOf(Path folder, String source) throws IOException {
        Files.writeString(folder.resolve("kernels.cl"), source);
        Tool.CLANG.run(folder, CLANG_ARGUMENTS.split(" "));
        Tool.TRANSLATOR.run(folder, TRANSLATOR_ARGUMENTS.split(" "));
        return folder.resolve("kernels.spv");
    }

    static void isRefused(Class<? extends RuntimeException> type, String phrase, Executable action) {
        String message = assertThrows(type, action).getMessage();
        assertTrue(message.contains(phrase), message);
    }
}
