package dev.weft.benchmarks;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.test.DeviceTest;
import org.junit.jupiter.api.Test;

/** The benchmarks throw if a result is wrong. No time is judged here. */
class HostCostsTest {
    @DeviceTest
    void bothSidesLaunchAndCopyRightly(Device device) {
        assumeTrue(device.info().id().startsWith("opencl:"), "the raw side needs OpenCL");
        try (RawOpenCl raw = new RawOpenCl(device.info());
                CopyCost copies = new CopyCost(device, raw, 1000)) {
            copies.javaArrays(1);
            copies.pinnedMemory(1);
            LaunchCost launches = new LaunchCost(device, raw, 300);
            launches.measure(0, 1, true);
            launches.measure(0, 1, false);
        }
    }

    @DeviceTest
    void bothSidesLaunchAndReplayRightlyThroughCuda(Device device) {
        assumeTrue(device.info().id().startsWith("cuda:"), "the raw side needs CUDA");
        try (CudaLaunchCost cost = new CudaLaunchCost(device, 200)) {
            cost.launches(1, 0, 1);
            cost.launches(CudaLaunchCost.KERNELS, 0, 1);
            cost.replays(0, 1);
        }
    }

    @DeviceTest
    void aNewJvmFindsTheDeviceThroughLwjgl(Device device) {
        assumeTrue(device.info().id().startsWith("opencl:"), "the raw side needs OpenCL");
        assertTrue(StartUp.onOpenCl(device.info(), 1).raw() > 0);
    }

    @Test
    void aNewJvmReportsItsFirstResult() {
        assertTrue(StartUp.onCpu(1).weft() > 0);
    }
}
