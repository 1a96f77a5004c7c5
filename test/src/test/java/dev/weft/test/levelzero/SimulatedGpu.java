package dev.weft.test.levelzero;

import dev.weft.test.runtime.FreshJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Intel's real GPU driver, told to act as if it had a GPU. It compiles, checks and accepts work, and runs none. */
public enum SimulatedGpu {
    A750("ProductFamilyOverride=dg2 ForceDeviceId=0x56a1 HardwareInfoOverride=7x4x16"),
    A750_EMULATING_FP64(A750.settings + " OverrideDefaultFP64Settings=1 IGC_EnableDPEmulation=1"),
    MAX("ProductFamilyOverride=pvc ForceDeviceId=0x0bd5 HardwareInfoOverride=8x8x8");

    static final Path LIBRARIES = Path.of("/usr/lib/x86_64-linux-gnu");

    /** Whether {@code test/drivers/run} has put a current release in place of Debian 12's. */
    static final boolean IS_CURRENT = System.getProperty("weft.test.driver", "").equals("intel-simulated");

    private static final String ICD = IS_CURRENT ? System.getenv("OCL_ICD_VENDORS") : "/etc/OpenCL/vendors/intel.icd";

    /** Without a file name it writes gigabytes of trace, and OpenCL on a Max would poll for ever for timestamps. */
    private static final String NO_GPU = "NEOReadDebugKeys=1 SetCommandStreamReceiver=1 UseAubStream=0"
            + " AUBDumpCaptureFileName=/dev/null EnableTimestampWaitForQueues=0 EnableTimestampWaitForEvents=0";

    private static final String LOADER =
            "ZE_ENABLE_ALT_DRIVERS=libze_intel_gpu.so.1 ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1";

    private final String settings;

    SimulatedGpu(String settings) {
        this.settings = settings;
    }

    /** As {@link FreshJvm#run}, in a JVM where this GPU is both {@code levelzero:0} and {@code opencl:0}. */
    public String run(Class<?> program, Map<String, String> more) throws IOException, InterruptedException {
        requireDriver();
        Map<String, String> variables = new HashMap<>(Map.of("OCL_ICD_VENDORS", ICD, "WEFT_CACHE", "off"));
        for (String setting : String.join(" ", NO_GPU, LOADER, settings).split(" ", -1)) {
            variables.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        variables.putAll(more);
        return FreshJvm.run(program, variables);
    }

    /** Skips the test, or fails it, where the driver and its ocloc are missing. */
    static void requireDriver() {
        Needed.driver("intel-gpu", isInstalled(), "Release 22.43 of Intel's GPU driver is not installed");
    }

    /** The settings are debugging aids, which other releases need not honour. */
    private static boolean isInstalled() {
        return Files.exists(Path.of(ICD))
                && (IS_CURRENT || Files.exists(LIBRARIES.resolve("libze_intel_gpu.so.1.3.24595")));
    }
}
