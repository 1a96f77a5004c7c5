package dev.weft.backend.levelzero;

import dev.weft.DeviceException;
import dev.weft.OpenClCSupport;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.backend.levelzero.aot.OclocRun;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.OpenClCFacts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OpenCL C for Level Zero, which takes only SPIR-V: what {@code ocloc} can compile, and compiling it. */
final class OpenClCCompiler {
    /** Versions are a year and a week. This is the oldest that Weft is tested with. */
    private static final int OLDEST = 22_43;

    private static final String REMEDY = "Put Intel's ocloc, version 22.43 or later, on the PATH.";
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,2})\\b.*");

    private final FrontEnd ocloc;
    private @Nullable OpenClCSupport support;

    OpenClCCompiler(FrontEnd ocloc) {
        this.ocloc = ocloc;
    }

    SpirvModule compile(DeviceFacts device, String source, String options) {
        OpenClCSupport known = support();
        if (!known.isAvailable()) {
            throw new UnsupportedKernelException(device + " cannot compile OpenCL C. " + known.reason());
        }
        try {
            OclocRun.Outcome outcome = ocloc.toSpirv(source, options);
            return SpirvModule.read(outcome.file()
                    .orElseThrow(() -> BuildLog.failure(
                            device, "the OpenCL C", options, outcome.log(), new DeviceException("ocloc failed."))));
        } catch (OclocRun.MissingException e) {
            throw new UnsupportedKernelException(device + " cannot compile OpenCL C. " + missing(e));
        }
    }

    synchronized OpenClCSupport support() {
        if (support == null) {
            try {
                support = findSupport();
            } catch (OclocRun.MissingException e) {
                support = OpenClCFacts.unavailable(missing(e));
            }
        }
        return support;
    }

    private static String missing(OclocRun.MissingException e) {
        return "Level Zero needs ocloc for that, which is missing (" + e.getMessage() + "). " + REMEDY;
    }

    private OpenClCSupport findSupport() throws OclocRun.MissingException {
        List<String> versions = ask("CL_DEVICE_OPENCL_C_ALL_VERSIONS", "\":(\\d+\\.\\d+)");
        if (!versions.isEmpty()) {
            return new OpenClCFacts(
                    "",
                    versions,
                    Set.copyOf(ask("CL_DEVICE_OPENCL_C_FEATURES", "(__opencl_c_\\w+)")),
                    Set.copyOf(ask("CL_DEVICE_EXTENSIONS", "\\b(cl_\\w+)")),
                    String.join("", ask("CL_DEVICE_PROFILE", "(\\w+_PROFILE)")));
        }
        Optional<String> version = ocloc.version();
        if (version.filter(OpenClCCompiler::isRecent).isEmpty()) {
            return OpenClCFacts.unavailable("The installed ocloc is too old: "
                    + version.map(text -> "its version is " + text).orElse("it does not tell its version") + ". "
                    + REMEDY);
        }
        return MacroProbe.run(ocloc);
    }

    private List<String> ask(String query, String item) throws OclocRun.MissingException {
        return Pattern.compile(item)
                .matcher(ocloc.ask(query).orElse(""))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static boolean isRecent(String version) {
        Matcher parts = VERSION.matcher(version);
        return parts.matches() && Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2)) >= OLDEST;
    }
}
