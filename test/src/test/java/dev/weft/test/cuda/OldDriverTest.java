package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.ForeignModule;
import dev.weft.UnsupportedKernelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The oldest driver that the back end takes. */
@Tag("cuda")
class OldDriverTest {
    @Test
    void itLoadsPtxButCannotDescribeACubin(@TempDir Path folder) throws IOException {
        Path ptx = Files.writeString(
                folder.resolve("k.ptx"), ".version 7.0\n.target sm_75\n.address_size 64\n.entry k() { ret; }\n");
        try (Device device = new TestDriver(folder, "WEFT_CUDA_DRIVER_VERSION", "12000").open()) {
            assertEquals(List.of("k"), ForeignModule.loadPtx(device, ptx).kernelNames());
            CudaTools.PTXAS.run(folder, "-arch=sm_90", "-o", "k.cubin", "k.ptx");
            String message = assertThrows(
                            UnsupportedKernelException.class,
                            () -> ForeignModule.loadCubin(device, folder.resolve("k.cubin")))
                    .getMessage();
            assertTrue(message.contains("has CUDA 12.0, and tells a cubin's kernels only from 12.4"), message);
        }
    }
}
