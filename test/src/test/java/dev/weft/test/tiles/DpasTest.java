package dev.weft.test.tiles;

import static dev.weft.test.DeviceAssertions.assertMatchesReference;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.HalfView2;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.TileRoute;
import dev.weft.test.levelzero.Profile;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test driver plays the matrix units by a model of Intel's specification. One profile plays them wrongly. */
@Tag(Profile.TAG)
class DpasTest {
    @ParameterizedTest
    @CsvSource({
        "A750, DPAS, 8, it is the best that the device has",
        "MAX, DPAS, 16, it is the best that the device has",
        "INTEGRATED, LOOPS, , it is the best that the device has",
        "A750_LOOKING_NATIVE, LOOPS, , 'not DPAS, because its trial on this device disagreed with plain loops'"
    })
    void aDeviceUsesItsMatrixUnitsOnlyIfTheyAgreeWithLoops(
            Profile profile, TileRoute route, Integer lanes, String reason) {
        try (Device device = profile.open()) {
            LaunchPlan plan = ProductsTestKernels.halvesPlan(device);
            assertEquals(Optional.of(route), plan.tileRoute(), plan.tileReason());
            assertEquals(reason, plan.tileReason());
            if (lanes != null) {
                assertEquals(OptionalInt.of(lanes), plan.subGroupSize());
            }
            assertMatchesReference(device, on -> {
                HalfView2 c = Lie.DENSE.halves(on, 3, 131, 70);
                ProductsTestKernels.halves(
                        on,
                        Range.ofGroups(2, 2),
                        Lie.DENSE.halves(on, 1, 131, 75),
                        Lie.PADDED_COLUMNS.halves(on, 2, 75, 70),
                        c);
                return List.of(c.array());
            });
        }
    }
}
