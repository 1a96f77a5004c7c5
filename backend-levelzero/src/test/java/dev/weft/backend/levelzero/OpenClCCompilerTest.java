package dev.weft.backend.levelzero;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.OpenClCSupport;
import dev.weft.internal.driver.OpenClCFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Scripts stand in for the versions of ocloc that are not installed. The real one is tested on the test driver. */
@EnabledOnOs(OS.LINUX)
class OpenClCCompilerTest {
    @TempDir
    Path folder;

    private static OpenClCSupport supportOf(Path command) {
        return new OpenClCCompiler(new FrontEnd(command.toString(), 0x56A1, false)).support();
    }

    /** As ocloc does, it prints an answer and also leaves it in a file. */
    private Path answering(String cases) throws IOException {
        Path script = Files.writeString(folder.resolve("ocloc"), """
                #!/bin/sh
                case "$*" in
                %s
                *) echo 'Error: Invalid command line.'; exit 226 ;;
                esac
                for query; do :; done
                echo "$answer" | tee "$query"
                """.formatted(cases));
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    private static void isNo(OpenClCSupport support, String... phrases) {
        assertFalse(support.isAvailable());
        assertEquals(List.of(), support.versions());
        for (String phrase : phrases) {
            assertTrue(support.reason().contains(phrase), support::reason);
        }
    }

    @Test
    void missing() {
        isNo(supportOf(folder.resolve("ocloc")), "needs ocloc", "missing", "22.43 or later");
    }

    @Test
    void tooOld() throws IOException {
        isNo(
                supportOf(answering("'query OCL_DRIVER_VERSION') answer=22.9.22577 ;;")),
                "too old: its version is 22.9.22577",
                "22.43 or later");
        isNo(supportOf(answering("")), "too old: it does not tell its version", "22.43 or later");
    }

    @Test
    void olderThanTheDevice() throws IOException {
        isNo(
                supportOf(answering("'query OCL_DRIVER_VERSION') answer=23.5.25593 ;;")),
                "cannot compile for the device 0x56a1",
                "the driver's own version");
    }

    @Test
    void aRecentOneIsAsked() throws IOException {
        Path ocloc = answering("""
                'query -device 0x56a1 CL_DEVICE_OPENCL_C_ALL_VERSIONS') answer='"OpenCL C":1.2.0 "OpenCL C":3.0.0' ;;
                'query -device 0x56a1 CL_DEVICE_OPENCL_C_FEATURES') answer='__opencl_c_int64:3.0.0 __opencl_c_images:3.0.0' ;;
                'query -device 0x56a1 CL_DEVICE_EXTENSIONS') answer='cl_khr_fp16 cl_intel_subgroups' ;;
                'query -device 0x56a1 CL_DEVICE_PROFILE') answer=FULL_PROFILE ;;""");
        assertEquals(
                new OpenClCFacts(
                        "",
                        List.of("1.2", "3.0"),
                        Set.of("__opencl_c_int64", "__opencl_c_images"),
                        Set.of("cl_khr_fp16", "cl_intel_subgroups"),
                        "FULL_PROFILE"),
                supportOf(ocloc));
    }
}
