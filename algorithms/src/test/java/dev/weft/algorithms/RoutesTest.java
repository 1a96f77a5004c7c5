package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.I32;
import dev.weft.I64;
import dev.weft.IntArray;
import dev.weft.IntView;
import dev.weft.IntView3;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.reduce.Fold;
import dev.weft.algorithms.internal.reduce.Reducer;
import dev.weft.algorithms.internal.scan.Scanner;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which kernels run, seen by standing in for their launchers. The tests of results run each route for real. */
class RoutesTest {
    /** The first launch of a reduction. */
    private record Route(boolean copied, boolean byGroups, long workers) {}

    private static Device open(DevicePolicy policy, boolean on) {
        return Device.open("reference", DeviceOptions.defaults().with(policy, on));
    }

    private static Route route(IntView view, int axis, int... more) {
        List<Route> launches = new ArrayList<>();
        Fold.Launcher<I32, I64> spy = (_, _, walk, x, _) -> launches.add(new Route(
                !x.overlaps(view.array()),
                walk.byGroups(),
                walk.slices() * walk.parts() / (walk.wide() && !walk.byGroups() ? 4 : 1)));
        Fold<I32, I64> fold = new Fold<>(Fold.Kind.TOTAL, spy, (_, _, _, _, _) -> {}, new I64(0));
        Reducer.overAxes(new Arguments("sumAxes", view.device().defaultQueue()), fold, view.array(), view, axis, more);
        return launches.getFirst();
    }

    private static IntView3 box(Device device) {
        return IntArray.allocate(device, 64 * 512 * 2).view(64, 512, 2);
    }

    @Test
    void underLtsKeepingTheLastAxisTakesAnItemForEachOutput() {
        try (Device device = open(DevicePolicy.LTS, true)) {
            assertEquals(new Route(false, false, 64 * 2), route(box(device), 1));
            assertEquals(new Route(false, false, 512 * 2), route(box(device), 0));
            assertEquals(new Route(false, false, 2), route(box(device), 0, 1));
        }
    }

    @Test
    void underLtsTheRestTakeAGroupForEachSlice() {
        try (Device device = open(DevicePolicy.LTS, true)) {
            assertEquals(new Route(false, true, 64 * 512), route(box(device), 2));
            assertEquals(new Route(false, true, 64), route(box(device), 1, 2));
            assertEquals(new Route(false, true, 512), route(box(device), 0, 2));
        }
    }

    @Test
    void underLtsAStridedInputIsFirstMadeDense() {
        try (Device device = open(DevicePolicy.LTS, true)) {
            assertEquals(new Route(true, true, 2 * 512), route(box(device).transposed(), 2));
            assertEquals(new Route(true, false, 2 * 64), route(box(device).transposed(), 1));
            assertEquals(new Route(true, false, 64 * 2), route(box(device).slice(1, 0, 512, 3), 1));
            assertEquals(new Route(false, true, 8), route(box(device).slice(0, 8, 16, 1), 1, 2));
        }
    }

    @Test
    void otherwiseViewsAreReadInPlaceAndWorkIsSplitToFit() {
        try (Device device = open(DevicePolicy.LTS, false)) {
            assertEquals(new Route(false, false, 2 * 512 / 4), route(box(device).transposed(), 2));
            assertEquals(new Route(false, true, 64), route(box(device).transposed(), 0, 1));
            assertEquals(new Route(false, false, 64 * 512), route(box(device), 2));
            assertEquals(new Route(false, false, 512 * 2 / 4), route(box(device), 0));
            assertEquals(new Route(false, false, 64 * 2 * 8), route(box(device), 1));
        }
    }

    private static List<String> scanLaunches(Device device) {
        List<String> launches = new ArrayList<>();
        Scanner<I32> spy = new Scanner<>(
                (_, _, _, _, _, _) -> launches.add("waits"), (_, _, _, _, _, _, _) -> launches.add("pass"));
        IntArray x = IntArray.allocate(device, 1_000_000);
        spy.scan(device.defaultQueue(), x, x, true);
        return launches;
    }

    @Test
    void aScanWaitsForOtherGroupsOnlyWhereProgressIsGuaranteed() {
        try (Device trusted = open(DevicePolicy.DISTRUST_PROGRESS, false);
                Device distrusted = open(DevicePolicy.DISTRUST_PROGRESS, true)) {
            assertEquals(List.of("waits"), scanLaunches(trusted));
            assertEquals(List.of("pass", "pass", "pass"), scanLaunches(distrusted));
        }
    }
}
