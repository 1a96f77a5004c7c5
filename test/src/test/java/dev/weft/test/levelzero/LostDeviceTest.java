package dev.weft.test.levelzero;

import static org.junit.jupiter.api.Assertions.*;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.DevicePolicy;
import dev.weft.IntArray;
import dev.weft.Range;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Profile.TAG)
class LostDeviceTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLaterCallSaysToRestart(boolean lts) {
        Device device = Profile.RESETTING.open(Profile.POLICIES_OFF.with(DevicePolicy.LTS, lts));
        IntArray counts = IntArray.of(device, new int[2]);
        IntArray other = IntArray.of(device, new int[2]);
        CommandQueue idle = device.newQueue();
        Executable launch = () -> CountingKernels.increment(device, Range.of(2), counts);
        assertDoesNotThrow(launch);

        for (Executable call : List.<Executable>of(
                device::synchronize,
                device::synchronize,
                launch,
                other::toArray,
                () -> other.fill(1),
                () -> IntArray.allocate(device, 1),
                device::newQueue,
                idle::record,
                idle::synchronize)) {
            String message = assertThrows(DeviceException.class, call).getMessage();
            assertTrue(
                    message.matches(".*levelzero:.* is lost.*ZE_RESULT_ERROR_DEVICE_LOST.*Restart the process.*"),
                    message);
        }
        counts.close();
        idle.close();
        device.close();
    }
}
