package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.OpenClCSupport;
import dev.weft.test.levelzero.Needed;
import dev.weft.test.spirv.Tool;

/** What tests on a {@code cuda} device need besides its driver. */
public final class CudaTools {
    public static final Tool PTXAS = new Tool(System.getProperty("weft.cuda.ptxas", "ptxas"), "ptxas");

    public static final Tool NVDISASM = new Tool(System.getProperty("weft.cuda.nvdisasm", "nvdisasm"), "ptxas");

    private CudaTools() {}

    public static boolean isCuda(Device device) {
        return device.info().id().startsWith("cuda");
    }

    public static void assumeCuda(Device device) {
        assumeTrue(isCuda(device), "it is not a cuda device");
    }

    /** Other devices pass. */
    public static void assumeOpenClC(Device device) {
        if (isCuda(device)) {
            OpenClCSupport support = device.info().openClC();
            Needed.driver("cuda", support.isAvailable(), support.reason());
        }
    }
}
