package dev.weft.backend.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.opencl.CL10.CL_CONTEXT_DEVICES;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.clReleaseContext;
import static org.lwjgl.opencl.CL10.nclGetContextInfo;

import dev.weft.backend.common.system.SignalHandlers;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes the path meant for GPUs on whichever driver is installed. */
class EarlyStartTest {
    @ParameterizedTest
    @CsvSource({"opencl:0, true, true", "opencl:0, false, false", "opencl:99, true, false", ", true, false"})
    void onlyTheExpectedDeviceGetsAContextAndOnlyIfItsTypeMay(String expected, boolean typeMay, boolean getsOne) {
        SignalHandlers.declineCrashHandlers();
        List<PhysicalDevice> devices =
                Discovery.run(expected, typeMay ? CL_DEVICE_TYPE_ALL : 0).devices();
        assumeFalse(devices.isEmpty(), "No OpenCL driver is installed");
        PhysicalDevice first = devices.getFirst();
        assertEquals(
                getsOne ? List.of(first) : List.of(),
                devices.stream().filter(PhysicalDevice::hasContext).toList());

        long context = first.retainContext();
        Query info = (name, size, value, returned) -> nclGetContextInfo(context, name, size, value, returned);
        assertEquals(first.handle(), info.number(CL_CONTEXT_DEVICES));
        first.distrust(context);
        assertEquals(0, clReleaseContext(context));
    }
}
