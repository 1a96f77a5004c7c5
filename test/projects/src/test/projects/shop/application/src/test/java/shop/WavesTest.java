package shop;

import static dev.weft.test.DeviceAssertions.assertMatchesReference;

import dev.weft.*;
import dev.weft.test.DeviceTest;
import java.util.List;

class WavesTest {
    @Kernel
    static void waves(WorkItem it, FloatArray y) {
        y.set(it.index(), FloatMath.sin(it.index() * 0.01f));
    }

    @DeviceTest
    void wavesAreWithinFourUlps(Device device) {
        assertMatchesReference(device, 4, on -> {
            FloatArray y = FloatArray.allocate(on, 1000);
            WavesTestKernels.waves(on, Range.of(1000), y);
            return List.of(y);
        });
    }
}
