package dev.weft.test.stress;

import dev.weft.Device;
import dev.weft.test.DeviceTest;

class StressTest {
    @DeviceTest
    void oneRoundGivesOnlyRightResults(Device device) {
        Stress.round(device, 1);
    }
}
