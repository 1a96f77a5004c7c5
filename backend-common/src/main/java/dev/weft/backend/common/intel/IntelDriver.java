package dev.weft.backend.common.intel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Intel's compute runtime, as it is installed: a library for each API, over the compiler IGC. */
public enum IntelDriver {
    OPENCL("/libigdrcl"),
    LEVEL_ZERO("/libze_intel_gpu");

    /** Sentences for a user who lacks it. */
    public static final String INSTALL_ADVICE = "An Intel GPU needs Intel's compute runtime. On Debian 12 that is the"
            + " package intel-opencl-icd. Debian 13 has none, so use Intel's own packages, from"
            + " https://github.com/intel/compute-runtime/releases.";

    private static final String COMPILER = "/libigc";
    private static final Path MAPPINGS = Path.of("/proc/self/maps");

    private final String library;

    IntelDriver(String library) {
        this.library = library;
    }

    /**
     * Text that changes with each fix to the driver or to IGC. The version that the driver reports leaves out both its
     * hotfix number and IGC, which is packaged apart. So this names the files that the process has loaded, with their
     * sizes and times. It is empty but on Linux.
     */
    public String loadedFiles() {
        Set<String> files = new TreeSet<>();
        try {
            for (String mapping : Files.readAllLines(MAPPINGS, ISO_8859_1)) {
                if (mapping.contains(library) || mapping.contains(COMPILER)) {
                    File file = new File(mapping.substring(mapping.indexOf('/')));
                    // One that has been replaced is known only by its inode, which is in the line.
                    files.add(file.exists() ? file + " " + file.length() + " " + file.lastModified() : mapping);
                }
            }
        } catch (IOException notLinux) {
            return "";
        }
        return String.join("\n", files);
    }
}
