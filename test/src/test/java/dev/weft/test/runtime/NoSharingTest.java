package dev.weft.test.runtime;

import static dev.weft.test.runtime.SharingContract.assertRefused;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.test.DeviceTest;
import java.util.List;

class NoSharingTest {
    @DeviceTest
    void aDeviceWithNoAddressesSaysSo(Device device) {
        assumeFalse(device.info().id().matches("(cuda|levelzero):.*"));
        IntArray x = IntArray.allocate(device, 4);
        String cause = "gives out no addresses";
        assertRefused(UnsupportedOperationException.class, cause, x::nativeAddress);
        assertRefused(UnsupportedOperationException.class, cause, () -> IntArray.wrap(device, 16, 4));
        assertRefused(
                UnsupportedOperationException.class,
                cause,
                () -> device.defaultQueue().enqueueNative(List.of(x), List.of(), _ -> {}));
    }
}
